package calibration

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/plangate/plangate/internal/assess"
	"github.com/plangate/plangate/internal/objects"
)

// A memoryStore is resources with a log in memory, at whatever path.
type memoryStore struct {
	assess.Manifests
	files []objects.Object
}

func (m memoryStore) Path(path string) objects.Source { return objects.Of(path, m.files...) }

func (m memoryStore) work(ctx context.Context, content []byte, index int) ([]byte, error) {
	return assess.Work(ctx, m, content, index)
}

// filesOf cuts CSV into so many files, with no regard for its units and episodes.
func filesOf(csv []byte, count int) (files []objects.Object) {
	lines := slices.Collect(bytes.Lines(csv))
	for rows := range slices.Chunk(lines[1:], (len(lines)-1)/count+1) {
		files = append(files, objects.Held(fmt.Sprintf("%d.csv", len(files)), slices.Concat(lines[0], slices.Concat(rows...)), time.Time{}))
	}
	return files
}
