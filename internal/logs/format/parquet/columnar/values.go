package columnar

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go/encoding"
)

// values has a page's or a dictionary's values, in the ways that were asked for.
type values struct {
	// numbers may be the page's own, and so last no longer than it does.
	numbers []float64
	// letters has all the texts, and spans says where each is. A string for each would keep the collector busy.
	letters string
	spans   []span

	converted []float64
	written   []byte
}

type span struct{ start, end uint32 }

// storage is that of the values without them, unless it is far more than so many need.
func (v *values) storage(count int64) values {
	if int64(max(cap(v.spans), cap(v.converted))) > 2*count {
		return values{}
	}
	return values{spans: v.spans[:0], converted: v.converted[:0], written: v.written[:0]}
}

// load converts the first count of data.
func (v *values) load(f form, data encoding.Values, count int, want Want) {
	switch {
	case !want.Numbers:
	case data.Kind() == encoding.Double:
		v.numbers = data.Double()[:count]
	default:
		v.converted = slices.Grow(v.converted[:0], count)[:count]
		v.numbers = v.converted
		f.numbers(v.numbers, &data)
	}
	if !want.Texts {
		return
	}
	v.spans = slices.Grow(v.spans[:0], count)[:count]
	if data.Kind() == encoding.ByteArray && f == (form{}) && count > 0 {
		all, offsets := data.ByteArray()
		for i := range v.spans {
			v.spans[i] = span{offsets[i], offsets[i+1]}
		}
		v.letters = string(all[:offsets[count]])
		return
	}
	v.written = v.written[:0]
	for i := range v.spans {
		if repeats(&data, i) {
			v.spans[i] = v.spans[i-1]
			continue
		}
		start := len(v.written)
		v.written = f.appendText(v.written, &data, i)
		v.spans[i] = span{uint32(start), uint32(len(v.written))}
	}
	v.letters = string(v.written)
}

func (v *values) text(i int) string { return v.letters[v.spans[i].start:v.spans[i].end] }

// repeats reports whether an integer is the one before it, as a unit's or an episode's mostly is.
func repeats(data *encoding.Values, i int) bool {
	switch {
	case i == 0:
		return false
	case data.Kind() == encoding.Int64:
		return data.Int64()[i] == data.Int64()[i-1]
	default:
		return data.Kind() == encoding.Int32 && data.Int32()[i] == data.Int32()[i-1]
	}
}

func (f form) numbers(out []float64, data *encoding.Values) {
	plain := f == form{}
	switch kind := data.Kind(); {
	case kind == encoding.Float:
		convert(out, data.Float())
	case kind == encoding.Int32 && plain:
		convert(out, data.Int32())
	case kind == encoding.Int64 && plain:
		convert(out, data.Int64())
	case kind == encoding.Int64 && f.instant:
		for i, n := range data.Int64()[:len(out)] {
			out[i] = seconds(f.instantOf(n))
		}
	default:
		for i := range out {
			out[i] = f.number(data, i)
		}
	}
}

func convert[T float32 | int32 | int64](out []float64, from []T) {
	for i, value := range from[:len(out)] {
		out[i] = float64(value)
	}
}

func seconds(t time.Time) float64 { return float64(t.Unix()) + float64(t.Nanosecond())/1e9 }

func (f form) number(data *encoding.Values, i int) float64 {
	if f.instant || f.date {
		return seconds(f.time(data, i))
	}
	n, fits := f.integer(data, i)
	switch {
	case f.ticks > 0:
		return float64(n) / float64(f.ticks)
	case fits && (f.scale == 0 || f.scale <= 22 && -1<<53 < n && n < 1<<53):
		return float64(n) / math.Pow10(f.scale) // Both are exact, so this rounds as parsing would.
	}
	var digits [2 * maxDigits]byte
	value, _ := strconv.ParseFloat(string(f.appendText(digits[:0], data, i)), 64)
	return value
}

// integer is a value that is stored as one, if it fits.
func (f form) integer(data *encoding.Values, i int) (n int64, fits bool) {
	switch data.Kind() {
	case encoding.Boolean:
		return int64(data.Boolean()[i/8] >> (i % 8) & 1), true
	case encoding.Int32:
		if f.unsigned {
			return int64(uint32(data.Int32()[i])), true
		}
		return int64(data.Int32()[i]), true
	case encoding.Int64:
		n = data.Int64()[i]
		return n, n >= 0 || !f.unsigned
	}
	b := bytesAt(data, i)
	n = int64(int8(b[0]))
	for _, next := range b[1:] {
		if n != n<<8>>8 {
			return 0, false
		}
		n = n<<8 | int64(next)
	}
	return n, true
}

func (f form) time(data *encoding.Values, i int) time.Time {
	const day, julianEpoch = 86400, 2440588
	if data.Kind() == encoding.Int96 {
		raw, _ := data.Data()
		raw = raw[12*i:]
		return time.Unix((int64(binary.LittleEndian.Uint32(raw[8:]))-julianEpoch)*day, int64(binary.LittleEndian.Uint64(raw))).UTC()
	}
	n, _ := f.integer(data, i)
	if f.date {
		return time.Unix(n*day, 0).UTC()
	}
	return f.instantOf(n).UTC()
}

func (f form) instantOf(n int64) time.Time { return time.Unix(n/f.ticks, n%f.ticks*(1e9/f.ticks)) }

func bytesAt(data *encoding.Values, i int) []byte {
	if data.Kind() == encoding.FixedLenByteArray {
		all, size := data.FixedLenByteArray()
		return all[i*size:][:size]
	}
	all, offsets := data.ByteArray()
	return all[offsets[i]:offsets[i+1]]
}

// appendText writes a value as a CSV file would have it.
func (f form) appendText(out []byte, data *encoding.Values, i int) []byte {
	switch kind := data.Kind(); {
	case f.date:
		return f.time(data, i).AppendFormat(out, time.DateOnly)
	case f.instant:
		return f.time(data, i).AppendFormat(out, time.RFC3339Nano)
	case f.ticks > 0:
		return strconv.AppendFloat(out, f.number(data, i), 'f', -1, 64)
	case f.decimal:
		return f.appendDecimal(out, data, i)
	case f.uuid:
		return appendUUID(out, bytesAt(data, i))
	case kind == encoding.Double:
		return appendFloat(out, data.Double()[i], 64)
	case kind == encoding.Float:
		return appendFloat(out, float64(data.Float()[i]), 32)
	case kind == encoding.ByteArray:
		return append(out, bytesAt(data, i)...)
	}
	switch n, fits := f.integer(data, i); {
	case data.Kind() == encoding.Boolean:
		return strconv.AppendBool(out, n == 1)
	case fits:
		return strconv.AppendInt(out, n, 10)
	default:
		return strconv.AppendUint(out, uint64(n), 10)
	}
}

func appendFloat(out []byte, value float64, bits int) []byte {
	if size := math.Abs(value); size >= 1e-4 && size < 1e16 {
		return strconv.AppendFloat(out, value, 'f', -1, bits)
	}
	return strconv.AppendFloat(out, value, 'g', -1, bits)
}

func appendUUID(out, b []byte) []byte {
	out = hex.AppendEncode(out, b[:4])
	for _, part := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
		out = hex.AppendEncode(append(out, '-'), part)
	}
	return out
}

func (f form) appendDecimal(out []byte, data *encoding.Values, i int) []byte {
	start := len(out)
	if n, fits := f.integer(data, i); fits {
		out = strconv.AppendInt(out, n, 10)
	} else if b := bytesAt(data, i); len(b) > maxFixedBytes {
		return append(out, "NaN"...)
	} else {
		wide := new(big.Int).SetBytes(b)
		if int8(b[0]) < 0 {
			wide.Sub(wide, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
		out = wide.Append(out, 10)
	}
	if f.scale == 0 {
		return out
	}
	if out[start] == '-' {
		start++
	}
	for len(out)-start <= f.scale {
		out = slices.Insert(out, start, '0')
	}
	return slices.Insert(out, len(out)-f.scale, '.')
}
