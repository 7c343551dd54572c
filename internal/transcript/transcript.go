// Package transcript owns the agent-neutral model of a conversation and the interface
// through which each agent's records are read into it. Readers live in sub-packages.
//
// A reader only describes what its source says. Redacting, cutting, de-duplicating
// and deciding who owns copied history all happen afterwards, in ingest.
package transcript

// Type says what a message is. The index stores these numbers: only append.
type Type uint8

// The types of message.
const (
	Prompt     Type = iota + 1 // typed by the user
	Answer                     // the user's answer to a question, or reason for a refusal
	Command                    // a slash command with its arguments
	Reply                      // the agent's prose
	Plan                       // a plan put to the user
	Thinking                   // the agent's reasoning
	Summary                    // a recap written by the model
	Task                       // an agent's instructions to a subagent
	Tool                       // a tool call with its result
	Compaction                 // the point where context was compacted
	Notice                     // an interruption, an API error, a local command's output
	Injected                   // text that the client added in the user's name
	Title                      // a name for the session; not part of the conversation
	Report                     // what a subagent handed back to the agent that started it
)

// Role is who a message is from.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	ToolRole  Role = "tool"
	System    Role = "system"
)

var typeFacts = [...]struct {
	name string
	role Role
}{
	Prompt: {"prompt", User}, Answer: {"answer", User}, Command: {"command", User},
	Reply: {"reply", Assistant}, Plan: {"plan", Assistant}, Thinking: {"thinking", Assistant},
	Summary: {"summary", Assistant}, Task: {"task", Assistant}, Tool: {"tool", ToolRole},
	Compaction: {"compaction", System}, Notice: {"notice", System}, Injected: {"injected", System},
	Title: {"title", System}, Report: {"report", Assistant},
}

func (t Type) String() string { return typeFacts[t].name }

// MarshalText writes the type by its name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Role returns who messages of this type are from.
func (t Type) Role() Role { return typeFacts[t].role }

// IsProse reports whether the type is something that a person or the model said.
func (t Type) IsProse() bool { return t.Role() == User || t.Role() == Assistant }

// TypeNamed is the inverse of [Type.String]. It returns 0 for an unknown name.
func TypeNamed(name string) Type {
	for t := range typeFacts {
		if typeFacts[t].name == name {
			return Type(t)
		}
	}
	return 0
}

// Titles take fixed positions before the conversation, so a new one replaces the old.
const (
	CustomTitleSeq    = -1
	GeneratedTitleSeq = -2
)

// A Position is where and when something appears in a source. Copies of one message
// differ only in this.
type Position struct {
	Seq    int64  // orders the source; a message at a Seq already used replaces the earlier one
	Thread string // the subagent's key, or "" for the main thread
	Time   int64  // Unix milliseconds, or 0 if unknown
	Dir    string // the working directory, as recorded
	Branch string
}

// MadeUpMark is in a UID that a reader made up from a record's place, for want of an id.
const MadeUpMark = "@"

// A Message is one thing said or done.
type Message struct {
	Position
	Offset int64  // where its record starts in the source
	UID    string // the same in every copy of the message
	Type   Type
	Text   string // for a tool call, its input
	Call   Call   // for a tool call; a report has only the ids that [NewReport] gives it
	Files  []FileTouch
	IsCut  bool // its texts are only beginnings, so all of them is kept

	// IsRestated says that what was written in a call's output, or in an injected text, is another
	// message too. It is left here for the fingerprint, and is not stored twice.
	IsRestated bool
}

// SearchTexts returns the texts by which the message is found: none for what the
// client or lore itself put into the conversation.
func (m *Message) SearchTexts() []string {
	switch {
	case m.Type.IsProse(), m.Type == Title:
		return []string{m.Text}
	case m.Type != Tool, m.Call.Action == Recall:
		return nil
	case m.Call.Action == Other:
		return []string{m.Call.Name, m.Text, m.Call.Output}
	}
	return []string{m.Text, m.Call.Output}
}

// Action is what a tool does, whatever the agent calls it.
type Action string

// The actions.
const (
	Shell    Action = "shell"
	Read     Action = "read"
	Edit     Action = "edit"
	Write    Action = "write"
	Find     Action = "find"
	Delegate Action = "delegate"
	Todo     Action = "todo"
	Mention  Action = "mention" // a file shown to the agent without a call
	Recall   Action = "recall"  // one of lore's own tools
	Other    Action = "other"
)

// Outcome is how a tool call ended.
type Outcome string

// The outcomes.
const (
	Pending   Outcome = "pending"
	Succeeded Outcome = "ok"
	Started   Outcome = "started" // in the background, so how it ended is not known
	Ended     Outcome = "ended"   // its client recorded no exit code, so only its output can tell how
	Failed    Outcome = "failed"
	Refused   Outcome = "refused" // by the user or a permission rule; not a failure
)

// A Call is a tool call joined to its result.
type Call struct {
	ID, Name     string
	Action       Action
	Outcome      Outcome
	Output       string
	Preview      string // what the transcript holds instead, if Output was read from elsewhere
	OnlyPreview  bool   // Output stands for a file that is not there
	Options      string // the arguments that Text leaves out, as lines of "name: value"; only a [Rereader] gives them
	ResultUID    string
	ResultOffset int64
	Spawned      string // the thread that the call started

	// LongOutputFile is the path of a file of which Output has only the two ends, run together.
	LongOutputFile string
}

// A FileTouch is a file that a message read, changed or mentioned.
type FileTouch struct {
	Path    string // as recorded; may be relative to the message's Dir
	Action  Action
	Changes []Change
	Evidence
}

// A Change replaces one piece of a file. Before is empty for a whole write.
type Change struct {
	Before, After string
	Placement
}

// A Thread is a subagent's conversation within a session.
type Thread struct {
	Key, AgentType, Description string
	CallID                      string // the call that started it, if the thread's own records say
}

// A Link is a recorded relation to another session.
type Link struct {
	Relation Relation
	Session  string
	Signal   string // the field that proves it
	Seq      int64  // the last record that carries the signal

	// InheritsCost says that this session's [ClientCost] starts from the other's.
	InheritsCost bool
}

// OwnSessionSignal is the Signal of a [Link] from records that bear the other session's id as their own.
const OwnSessionSignal = "sessionId"

// Relation says how a session stands to the one that a [Link] names.
type Relation string

// The relations.
const (
	ForkOf      Relation = "fork-of"
	Continues   Relation = "continues"
	ContinuedIn Relation = "continued-in"
)
