package looplog

const BlockRows = blockRows

type Scanner = scanner
