package transcript

import (
	"io"
	"iter"
	"path/filepath"
)

// An Agent finds and reads one coding agent's records. Its methods may be called
// concurrently, and never write to the agent's files.
type Agent interface {
	// Name is the value that --agent takes.
	Name() string

	// Version rises whenever the same records would be read differently, which
	// makes lore read the sources still on disk again.
	Version() int

	// Roots lists where to look. The folders need not exist.
	Roots() []Root

	// Wants reports whether a file or folder, depth levels below a root, matters.
	Wants(name string, isDir bool, depth int) bool

	// Sources turns the wanted files of one folder into sources. It is called only when one of
	// them has changed, or for a full index. After an error the folder's sources stay as they were.
	Sources(folder string, files []File) ([]Source, error)

	// Files lists what must be kept to bring a source back, the source's own file first; all lie
	// below one of the Roots. Read must work on a copy of them that has the same layout below
	// another folder. It is nil for a source that is not made of files of its own; see [Extractor].
	Files(source Source) []string

	// Read yields what the source holds after the checkpoint, in batches of bounded
	// size, and at least one unless it fails. A record that cannot be read is a
	// [Problem]; an error means that the source as a whole cannot be.
	Read(source Source, from Checkpoint) iter.Seq2[*Batch, error]

	// Holds reports whether the source begins with what the checkpoint covers.
	Holds(source Source, covered Checkpoint) bool

	// ResumeCommand is the program and arguments that reopen a session, or nil.
	ResumeCommand(session string) []string
}

// AgentNamed returns nil if none has the name.
func AgentNamed(agents []Agent, name string) Agent {
	for _, agent := range agents {
		if agent.Name() == name {
			return agent
		}
	}
	return nil
}

// A PromptLogger is an [Agent] that also keeps a file of lines with what the user typed, and does
// not sweep it.
type PromptLogger interface {
	PromptLog() (path string)

	// ParsePrompt gives a line's message, with its time and folder, and its session if it says.
	ParsePrompt(line []byte) (session string, m Message, ok bool)
}

// An IDCounter is an [Agent] whose records have no ids, so that its reader counts them. A
// transcript that is begun again then has the same UIDs for other messages.
type IDCounter interface {
	CountsIDs()
}

// A Resaver is an [Agent] that writes some files anew as a session goes on, and does not only
// append to them. The archive would else keep every state of such a file.
type Resaver interface {
	Resaves(path string) bool
}

// An Extractor is an [Agent] with sources that are not files of their own, such as the sessions of
// a database. Read must work on a file of the extract that lies at the source's path.
type Extractor interface {
	// Extract writes a source's records, and nothing else of the file that they are in.
	Extract(source Source, to io.Writer) error
}

// A Rereader is an [Agent] that can read a message from its own lines, without the rest of its source.
type Rereader interface {
	// Reread returns the messages of the lines at some offsets: a message's Offset, and its ResultOffset.
	// The path is where the file lies or lay. What depends on other lines may differ from [Agent.Read].
	Reread(path string, file io.ReaderAt, offsets []int64) ([]Message, error)
}

// A Lodger is an [Agent] that keeps its records in the folder of each project. Its Roots are the
// folders in which it has been found.
type Lodger interface {
	// LookIn reports whether any of some folders has become one of its Roots.
	LookIn(folders []string) (isNews bool, err error)
}

// A Root is a folder that holds an agent's records.
type Root struct {
	Path string
	Flat bool // its subfolders are not searched

	// IsMinor says that few have it, so a user who is told where lore looked need not hear of it.
	IsMinor bool
}

// A File is a folder entry.
type File struct {
	Name  string
	Size  int64
	Stamp uint64 // changes whenever the file does
}

// A Source is a unit that is read with one checkpoint and holds at most one session:
// usually a file, but possibly one session of a database.
type Source struct {
	Path  string // the folder and a name, which need not be a file's
	Size  int64
	Stamp uint64 // changes whenever there may be something new to read
}

// SourceIn returns the source that is the whole of a folder's file.
func (f File) SourceIn(folder string) Source {
	return Source{Path: filepath.Join(folder, f.Name), Size: f.Size, Stamp: f.Stamp}
}

// OnePerFile returns the sources of an agent that keeps each session in a file of its own.
func OnePerFile(folder string, files []File) []Source {
	sources := make([]Source, len(files))
	for i, f := range files {
		sources[i] = f.SourceIn(folder)
	}
	return sources
}

// A Checkpoint is how far a source has been read. It is committed with the rows that
// were read. The zero value is the start.
type Checkpoint struct {
	Offset int64
	Head   uint32 // a hash of the source's beginning, by which it is found after a move
	Proof  []byte // hashes of what came before Offset
	State  []byte // the reader's own; stored as it is, so it must hold no message text
}

// A Batch is what a reader found between two checkpoints. The stored result must not
// depend on where one batch ends and the next begins.
type Batch struct {
	Next Checkpoint

	// Restart says that the source was read from its start, so it does not go on from
	// what was stored of it.
	Restart bool

	Session       string // known by the time there is anything to store for it
	Dir           string // the session's first working directory
	ClientVersion string
	Subagent      bool // the source holds a subagent, not the main thread
	Automatic     bool // the client started it for its own upkeep

	// InheritedUntil is the Seq below which the source says that its records are
	// copies from another session.
	InheritedUntil int64

	Messages     []Message
	Retracted    []int64 // the Seqs of messages to withdraw, after Messages are applied
	Responses    []Response
	Threads      []Thread
	Links        []Link
	Captions     []Caption
	Worktrees    []Worktree
	Repositories []Repository
	ClientCosts  []ClientCost
	RateLimits   []RateLimit // a later one of the same name and length replaces an earlier
	Problems     []Problem

	// These come from side files, and outlive them.
	Listings []Listing
	Lifetime *Lifetime
}

// A Caption titles whichever session holds the message with that UID.
type Caption struct{ UID, Text string }

// A Worktree is a checkout that was made from the folder Origin.
type Worktree struct{ Path, Origin string }

// A Repository is what the client found out from git in a working directory. Any field may be empty.
type Repository struct {
	Dir        string
	URL        string // of its remote, which may hold a password
	RootCommit string
	HeadCommit string
}

// An ExactShell is an [Agent] whose shell calls start in their message's Dir. The others can run a
// command in another folder, and their readers do not say which.
type ExactShell interface{ RunsShellInDir() }

// A DirGuesser is an [Agent] that may make a Dir of a name that has a dash for any punctuation.
type DirGuesser interface{ GuessesDirs() }

// A Problem is a record that was passed over.
type Problem struct {
	Line   int64
	Kind   ProblemKind
	Detail string // never quotes the record's text
}

// ProblemKind says why a record was passed over.
type ProblemKind string

// The kinds of problem.
const (
	BadLine       ProblemKind = "bad-line"
	UnknownRecord ProblemKind = "unknown-record"
)

// A Listing is an entry of the agent's own list of sessions. Times are as written.
type Listing struct {
	Session, Path, Project, Branch string
	FirstPrompt, Summary           string
	Created, Modified              string
	FileTime, Messages             int64
	Sidechain                      bool
}

// Lifetime is the agent's own tally of all its use, swept sessions included.
type Lifetime struct {
	AsOf, FirstSession            string
	Sessions, Messages, ToolCalls int64
	ActiveDays                    int64
	FavouriteModel                string
}
