package table

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestEpisodeLabelsStayApart(t *testing.T) {
	seen := map[uint64]string{}
	for _, format := range []string{"%d", "0%d", "%07d", "run-%d", "%dx", "1234567890123456%d"} {
		for i := range 2000 {
			label := fmt.Sprintf(format, i)
			if other, ok := seen[EpisodeOf(label)]; ok && other != label {
				t.Fatalf("%q is taken for %q", label, other)
			}
			seen[EpisodeOf(label)] = label
		}
	}
}

func TestEpisodesThatCountUpTakeNoMemory(t *testing.T) {
	var s episodeSet
	for i := range 100_000 {
		s.add(EpisodeOf(fmt.Sprint("run-", i)))
	}
	if len(s.ranges) > 5 || len(s.others) > 0 {
		t.Errorf("%d ranges and %d others", len(s.ranges), len(s.others))
	}
}

func TestAnEpisodeSetIsASet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s episodeSet
	want := map[uint64]bool{}
	for i := range 5000 {
		episode := uint64(i/2 + random.IntN(8))
		if s.has(episode) != want[episode] {
			t.Fatalf("after %d episodes, has(%d) is %v", i, episode, s.has(episode))
		}
		if !want[episode] && random.IntN(3) == 0 {
			s.add(episode)
			want[episode] = true
		}
	}
}
