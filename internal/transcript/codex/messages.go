package codex

import (
	"cmp"
	"slices"
	"strings"

	"lore/internal/transcript"
	"lore/internal/transcript/jsonl"
	"lore/internal/transcript/loose"
)

// Most text is recorded twice: as an item that the model sees, and as an event for the screen.
// Prompts are taken from events, since items in the user's name include what the client added,
// and the rest from items.

func (p *parser) readItem(item *payload, isBare bool) error {
	switch item.Type {
	case "message":
		if item.Role != "assistant" {
			p.readInput(item, isBare)
			return nil
		}
		if text := item.Content.String(); strings.Contains(text, "</proposed_plan>") {
			p.say(transcript.Plan, planTags.Replace(text))
		} else {
			p.say(transcript.Reply, text)
		}
	case "agent_message":
		p.say(transcript.Task, item.Content.String())
	case "reasoning":
		p.say(transcript.Thinking, slices.Concat(item.Summary, item.Content).String())
	case "function_call", "custom_tool_call", "local_shell_call", "tool_search_call", "web_search_call", "image_generation_call":
		p.openCall(item)
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		p.closeCall(item)
	case "ghost_snapshot", "compaction", "compaction_summary", "context_compaction", "compaction_trigger",
		"additional_tools", "configuration_update", "other":
	default:
		return jsonl.Unknown(item.Type)
	}
	p.LastPrompt = ""
	return nil
}

var (
	planTags     = strings.NewReplacer("<proposed_plan>", "", "</proposed_plan>", "")
	injectedText = loose.Pattern(`^\s*(# AGENTS\.md|<(skill|[a-z]+(_[a-z]+)+)[> ])`)
	dirInContext = loose.Pattern(`(?s)^<environment_context>.*?(?:<cwd>|Current working directory: )([^<\n]+)`)
)

func (p *parser) readInput(item *payload, isBare bool) {
	text := item.Content.String()
	if dir := dirInContext().FindStringSubmatch(text); isBare && dir != nil {
		p.enterDir(strings.Clone(dir[1]))
	}
	switch {
	case item.Role != "user", injectedText().MatchString(text):
		index := len(p.batch.Messages)
		p.say(transcript.Injected, text)
		if p.readNotification(text) {
			p.batch.Messages[index].IsRestated = true
		}
	case isBare: // there were no events yet
		p.readPrompt(text)
	}
}

// readPrompt passes over a repeat, since some releases announce a prompt twice.
func (p *parser) readPrompt(text string) {
	// The editor extension puts its open tabs first.
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok && strings.HasPrefix(strings.TrimSpace(text), "# ") {
		text = request
	}
	text = cmp.Or(strings.TrimSpace(text), "[image]")
	hash := digest(text)
	if hash == p.LastPrompt {
		return
	}
	p.LastPrompt = hash
	if p.Turn == "" {
		p.Scope = digest(p.Scope, hash)
	}
	p.say(p.promptType(), text)
}

// readSpeech reads a record of a voice conversation. Those with no words mark its course.
func (p *parser) readSpeech(item *payload) {
	speech := cmp.Or(item.Channels.Voice, item)
	if speech.Role == "user" {
		p.say(transcript.Prompt, speech.Text.String())
	} else {
		p.say(transcript.Reply, speech.Text.String())
	}
}

func (p *parser) readEvent(event *payload) error {
	switch event.Type {
	case "user_message":
		if event.Kind == "" || event.Kind == "plain" {
			p.readPrompt(event.Message.String())
		}
	case "item_completed":
		p.readCompleted(cmp.Or(event.Item, &payload{}))
	case "token_count":
		p.readTokenCount(event)
		p.readLimits(event.Limits)
	case "thread_settings_applied":
		p.Model = cmp.Or(event.Settings.Model, p.Model)
		p.Tariff = tariffOf(event.Settings.Tier)
	case "exec_command_end":
		p.noteScriptExit(event.CallID, event.ExitCode)
	case "patch_apply_end":
		p.readScriptPatch(event.CallID, event)
	case "turn_aborted":
		p.LastPrompt = ""
		p.say(transcript.Notice, "Turn aborted: "+event.Reason)
	case "error":
		p.say(transcript.Notice, event.Message.String())
	case "thread_name_updated":
		title := p.message(transcript.Title, event.ThreadName, "title@"+p.ID)
		title.Seq = transcript.CustomTitleSeq
		if p.Thread == "" && !p.Replaying {
			p.batch.Messages = append(p.batch.Messages, title)
		}
	default:
		if !slices.ContainsFunc(redundantEvents, func(prefix string) bool { return strings.HasPrefix(event.Type, prefix) }) {
			return jsonl.Unknown(event.Type)
		}
	}
	return nil
}

// redundantEvents begin the names of events that repeat an item, or say nothing to keep.
var redundantEvents = []string{
	"agent_message", "agent_reasoning", "task_", "turn_", "item_started", "context_compacted", "collab_", "sub_agent_",
	"entered_review_mode", "exited_review_mode", "web_search_", "mcp_tool_call_", "dynamic_tool_call_", "view_image_",
	"image_generation_", "guardian_", "thread_rolled_back", "thread_goal_", "undo_",
}

func (p *parser) readCompleted(item *payload) {
	switch item.Type {
	case "UserMessage":
		p.readPrompt(item.Content.String())
	case "CommandExecution":
		p.noteScriptExit(item.ID, item.ExitCode)
	case "FileChange":
		p.readScriptPatch(item.ID, item)
	}
}
