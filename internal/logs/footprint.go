package logs

// Memory is the most bytes that the reading of one log holds. An unusual log, such as one with large Parquet
// pages or with millions of episodes to sort, takes the rest from the reserve that memory.WithReserve
// put in the context. A process that admits work by Memory must set such a reserve aside, and pass it to each run.
const Memory = 16<<20 + growingBytes

// growingBytes is the allowance for all that depends on the log.
const growingBytes = 48 << 20
