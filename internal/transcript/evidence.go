package transcript

// What is here tells how to rebuild a file. The index keeps only fingerprints of the lines that changed.

// A Placement says where in a file a [Change] was made.
type Placement struct {
	Match Match
	Past  string // lines that come before the place, in order, for NextLines
	Line  int    // from 1, for NumberedLines; if Before is empty, the line that the place follows

	// TakesLineEnd says that a newline after Before goes with it.
	TakesLineEnd bool
}

// Match is how a change's Before is looked for.
type Match uint8

// The ways to match. Those of lines belong to a patch, whose changes are in the file's order.
const (
	Once          Match = iota // it occurs just once
	Everywhere                 // each occurrence
	NextLines                  // the first such lines after the change before
	LastLines                  // the end of the file
	NumberedLines              // at a line
)

// Replacement returns the change that replaces one occurrence of a text, or all.
func Replacement(before, after string, all bool) Change {
	c := Change{Before: before, After: after}
	if all {
		c.Match = Everywhere
	}
	return c
}

// Evidence is what a record tells of a file besides the changes that were asked for.
type Evidence struct {
	Old, New Copy   // the whole file, before the call and after it
	Hunks    []Hunk // the client's own diff of the change, or the lines that were read
	Lines    int    // how many newlines the file had before, plus one; 0 if unknown

	Creates, Removes bool
	MovedFrom        string
	WasStale         bool // the client found the file changed since it last saw it

	// HidesCRLF says that the copies and edits have LF even if the file has CRLF, which it keeps.
	HidesCRLF bool
}

// A Copy is a whole file, which may be empty.
type Copy struct {
	Text  string
	Known bool
}

// CopyOf returns the copy in a field that a record may lack.
func CopyOf(text *string) Copy {
	if text == nil {
		return Copy{}
	}
	return Copy{*text, true}
}

// A Hunk is one of a unified diff. It is made for display: a tab at the start of a line may have
// become two spaces.
type Hunk struct {
	OldStart, NewStart int
	Lines              []string // each starts with ' ', '-', '+' or '\'
}

// A CallReader is an [Agent] that can read a call on files from its own lines, without the rest of
// its source. What it gives may have more [Evidence] than [Agent.Read] has time for.
type CallReader interface {
	// ReadFileCall takes the lines at a message's Offset and ResultOffset; the second is nil if
	// there is no result. It returns nil unless they are that message's.
	ReadFileCall(uid, callID string, call, result []byte) []FileTouch
}
