package claude

import (
	"errors"

	"lore/internal/text/jsonscan"
	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
)

type text = jsonscan.Text

// A record holds the fields of one line that lore uses, undecoded. The client writes
// "type" after the message on some lines, so one scan takes whatever any type needs.
type record struct {
	kind, subtype                text
	uuid, parentUUID, timestamp  text
	sessionID, agentID           text
	cwd, branch, version         text
	requestID, requestSessionID  text
	forkedSession, forkedUUID    text
	originKind, promptSource     text
	sessionKind, parentToolUseID text
	spawned, taskID, status      text
	isSidechain, isMeta          bool
	isCompactSummary, isAPIError bool
	isPlanHandoff, isDenied      bool
	hasMessage                   bool
	message                      message
	answers, annotations         []byte
	patch                        []byte // the client's diff of an edit
	originalFile                 text
	createsFile                  bool
	attachment                   []byte
	progress                     progress
}

type message struct {
	id, model text
	blocks    []block
	usage     []byte
}

// progress is a subagent's message, echoed in its parent's file.
type progress struct {
	agentID, uuid, requestID, timestamp text
	message                             message
}

var errNotObject = errors.New("not a JSON object")

// scan fills r from line, reusing r's memory.
func (r *record) scan(line []byte) error {
	*r = record{message: message{blocks: r.message.blocks[:0]}}
	s := jsonscan.New(line)
	isObject := s.Peek() == '{'
	for key := range s.Fields() {
		r.scanField(s, key)
	}
	switch err := s.Finish(); {
	case err != nil:
		return err
	case !isObject:
		return errNotObject
	case len(r.message.blocks) > jsonl.MaxBlocks:
		return jsonl.ErrTooManyBlocks
	}
	return nil
}

func (r *record) scanField(s *jsonscan.Scanner, key []byte) {
	switch string(key) {
	case "type":
		r.kind = s.Text()
	case "subtype":
		r.subtype = s.Text()
	case "uuid":
		r.uuid = s.Text()
	case "parentUuid":
		r.parentUUID = s.Text()
	case "timestamp":
		r.timestamp = s.Text()
	case "sessionId":
		r.sessionID = s.Text()
	case "agentId":
		r.agentID = s.Text()
	case "cwd":
		r.cwd = s.Text()
	case "gitBranch":
		r.branch = s.Text()
	case "version":
		r.version = s.Text()
	case "requestId":
		r.requestID = s.Text()
	case "requestSessionId":
		r.requestSessionID = s.Text()
	case "promptSource":
		r.promptSource = s.Text()
	case "sessionKind":
		r.sessionKind = s.Text()
	case "parentToolUseID":
		r.parentToolUseID = s.Text()
	case "isSidechain":
		r.isSidechain = s.Bool()
	case "isMeta":
		r.isMeta = s.Bool()
	case "isCompactSummary":
		r.isCompactSummary = s.Bool()
	case "isApiErrorMessage":
		r.isAPIError = s.Bool()
	case "planContent":
		r.isPlanHandoff = len(s.Text()) > 0
	case "toolDenialKind":
		r.isDenied = len(s.Text()) > 0
	case "origin":
		r.originKind = field(s.Raw(), "kind")
	case "forkedFrom":
		raw := s.Raw()
		r.forkedSession, r.forkedUUID = field(raw, "sessionId"), field(raw, "messageUuid")
	case "attachment":
		r.attachment = s.Raw()
	case "message":
		r.hasMessage = s.Peek() == '{'
		r.message.scan(s)
	case "data":
		r.progress.scan(s)
	case "toolUseResult":
		r.scanToolUseResult(s)
	}
}

func (r *record) scanToolUseResult(s *jsonscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "agentId":
			r.spawned = s.Text()
		case "taskId":
			r.taskID = s.Text()
		case "status":
			r.status = s.Text()
		case "annotations":
			r.annotations = s.Raw()
		case "answers":
			r.answers = s.Raw()
		case "originalFile":
			r.originalFile = s.Text()
		case "structuredPatch":
			r.patch = s.Raw()
		case "type":
			r.createsFile = s.Text().Is("create")
		}
	}
}

func (m *message) scan(s *jsonscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "id":
			m.id = s.Text()
		case "model":
			m.model = s.Text()
		case "usage":
			m.usage = s.Raw()
		case "content":
			m.blocks = scanBlocks(s, m.blocks[:0])
		}
	}
}

func (p *progress) scan(s *jsonscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "agentId":
			p.agentID = s.Text()
		case "message":
			p.scanEcho(s)
		}
	}
}

func (p *progress) scanEcho(s *jsonscan.Scanner) {
	for key := range s.Fields() {
		switch string(key) {
		case "uuid":
			p.uuid = s.Text()
		case "requestId":
			p.requestID = s.Text()
		case "timestamp":
			p.timestamp = s.Text()
		case "message":
			p.message.scan(s)
		}
	}
}

// uid is the record's identity across forks. The SDK gives a copy a new uuid, and
// keeps the old one in forkedFrom.
func (r *record) uid() string {
	if len(r.forkedUUID) > 0 {
		return r.forkedUUID.String()
	}
	return r.uuid.String()
}

// rawField returns one member of a JSON object. It scans the whole object, so it is
// for small or rare ones.
func rawField(object []byte, name string) (value []byte) {
	s := jsonscan.New(object)
	for key := range s.Fields() {
		if string(key) == name {
			value = s.Raw()
		}
	}
	return value
}

// field is [rawField] for a string.
func field(object []byte, name string) text {
	if value := rawField(object, name); value != nil {
		return jsonscan.New(value).Text()
	}
	return nil
}

func badLine(line int64, detail string) transcript.Problem {
	return transcript.Problem{Line: line, Kind: transcript.BadLine, Detail: detail}
}
