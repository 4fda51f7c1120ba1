package decision

// growingBytes is the allowance for what grows with the log: its contexts, its actions and its longest episode.
const growingBytes = 16 << 20

// Memory is the most bytes that one evaluation holds. A log with tens of thousands of contexts, or of steps
// in one episode, takes the rest from the context's [memory.Reserve].
func (p Problem) Memory() int {
	const ofBlocks = 8 << 20
	return ofBlocks + growingBytes
}
