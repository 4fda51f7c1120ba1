package cells

import (
	"strings"
	"time"
)

// A minute remembers a date but for its seconds. Neighbouring rows mostly share the rest, and comparing
// that costs less than parsing it again. The zero value is none.
type minute struct {
	// before and after are the texts around the seconds.
	before, after string
	unix          int64
}

// minuteOf takes a cell whose seconds follow its second colon, and the time that it was read as.
func minuteOf(cell string, t time.Time) minute {
	at := strings.IndexByte(cell, ':') + len(":04:")
	_, _, after, ok := cutSeconds(cell[at:])
	if !ok {
		return minute{}
	}
	return minute{before: cell[:at], after: after, unix: t.Unix() - int64(t.Second())}
}

// parse reads a cell as Unix seconds, if it is in this minute.
func (m *minute) parse(cell string) (float64, bool) {
	rest, ok := strings.CutPrefix(cell, m.before)
	if !ok || m.before == "" {
		return 0, false
	}
	seconds, nanoseconds, after, ok := cutSeconds(rest)
	return UnixSeconds(time.Unix(m.unix+seconds, nanoseconds)), ok && after == m.after
}

// cutSeconds reads 05 or 05.999999999 from the start of a text.
func cutSeconds(text string) (seconds, nanoseconds int64, after string, ok bool) {
	digit := func(i int) bool { return i < len(text) && text[i]-'0' <= 9 }
	if !digit(0) || !digit(1) || text[0] > '5' {
		return 0, 0, "", false
	}
	end := len("05")
	if digit(end+1) && (text[end] == '.' || text[end] == ',') {
		end++
		for worth := int64(1e8); digit(end); end, worth = end+1, worth/10 {
			nanoseconds += worth * int64(text[end]-'0')
		}
	}
	return int64(text[0]-'0')*10 + int64(text[1]-'0'), nanoseconds, text[end:], true
}
