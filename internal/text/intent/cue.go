package intent

import (
	"strings"
	"unicode"

	"lore/internal/text/words"
	"lore/internal/transcript"
)

// Version rises whenever the same message would give another [Cue], or another gist.
const Version = 2

// A Cue is what a message alone shows of its part in the conversation. The index stores these
// numbers: only append.
type Cue uint8

// The cues.
const (
	None         Cue = iota
	Assent           // it agrees or chooses, and may go on to ask for more: "yes", "2, but keep the flag"
	Resumption       // it only has the agent go on
	Terse            // a few words that may answer the agent, or stand alone
	HandedPlan       // a plan that is given to the agent, not proposed by it
	FromClient       // a client's notice in the user's name
	BareCommand      // a slash command
	FullCommand      // a slash command with arguments
	EndsInAsking     // a reply that ends with a question
	Unfinished       // a reply that announces the next step, or a notice that the user stopped the agent
)

// How Claude Code opens these two messages.
const (
	planHandOver = "Implement the following plan:"
	interruption = "[Request interrupted"
)

// CueOf judges a message. It reads only one end of it.
func CueOf(kind transcript.Type, text string) Cue {
	switch kind {
	case transcript.Prompt:
		return cueOfPrompt(strings.TrimSpace(text))
	case transcript.Command:
		return cueOfCommand(text)
	case transcript.Answer:
		if isFromClient(text) {
			return FromClient
		}
	case transcript.Plan:
		if strings.HasPrefix(text, planHandOver) {
			return HandedPlan
		}
	case transcript.Reply:
		return cueOfReply(text)
	case transcript.Notice:
		if strings.HasPrefix(text, interruption) {
			return Unfinished
		}
	default:
	}
	return None
}

func cueOfReply(text string) Cue {
	const end = 300
	ending := strings.TrimSpace(text[max(0, len(text)-end):])
	switch {
	case strings.HasSuffix(ending, ":"), strings.HasSuffix(ending, "："):
		return Unfinished
	case strings.Contains(ending, "?"), strings.Contains(ending, "？"):
		return EndsInAsking
	}
	return None
}

func cueOfCommand(text string) Cue {
	if _, arguments := CutCommand(text); arguments != "" {
		return FullCommand
	}
	return BareCommand
}

func cueOfPrompt(text string) Cue {
	const short, mostTerse = 120, 12 // in bytes, and in words
	switch {
	case isFromClient(text):
		return FromClient
	case isCommand(text):
		return cueOfCommand(text)
	case len(text) > short && (opensWithYes(text) || opensWithGoAhead(text)):
		return Assent
	case len(text) > short:
		return None
	}
	t := tallyOf(text)
	isBare := t[specific]+t[routine]+t[chore] == 0
	switch {
	case isBare && t[label] == 0 && (t[resuming] > 0 || opensWithPhrase(text, resumingPhrases)):
		return Resumption
	case opensWithYes(text), opensWithGoAhead(text), opensWithChoice(text), isBare && asksToGoAhead(text):
		return Assent
	case len(strings.Fields(text)) <= mostTerse && !isQuestion(text):
		return Terse
	}
	return None
}

func opensWithYes(text string) bool {
	for word := range words.Split(text) {
		if word.Unspaced {
			return opensWithPhrase(text, agreeingPhrases)
		}
		// These also mean "if" or "already", so they agree only when they stand apart.
		isAmbiguous := isIn(" si ya y ja jo sim correct ", strings.ToLower(word.Text))
		rest := text[word.End:]
		return word.Start == 0 && classOf(word) == agreeing && (!isAmbiguous || rest == "" || strings.ContainsAny(rest[:1], ",.!"))
	}
	return false
}

// opensWithGoAhead finds the likes of "ok, let's go, but on a new branch" and "go with the second".
func opensWithGoAhead(text string) bool {
	const opening = 60
	said := plain(text[:min(len(text), opening)])
	for _, leadIn := range []string{"ok", "okay", "alright", "great", "cool", "then", ",", "please", "lets", "just"} {
		if rest, found := strings.CutPrefix(said, " . "+leadIn+" "); found {
			said = " . " + rest
		}
	}
	return opensWith(said, "go ,|go .|go ahead|go with|go for|do it|do that|do this|do the|do both|do all|sounds good|looks good|"+
		"fix it|fix them|fix those|fix both|fix all|apply it|apply them|apply that|implement it|implement that|implement the fix|address them|add them")
}

func opensWithPhrase(text, phrases string) bool {
	end := strings.IndexFunc(text+" ", func(r rune) bool { return !unicode.IsLetter(r) })
	return isIn(phrases, text[:end])
}

// opensWithChoice tells "2, but keep the flag" from "2 tests fail", and from a list of requests.
func opensWithChoice(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	choice := strings.TrimRight(first, ".,)")
	return isLabel(choice) && choice != first && !strings.Contains(text, "\n2")
}

// asksToGoAhead reports whether words that name no subject are a go-ahead, and no greeting, thanks,
// refusal or question.
func asksToGoAhead(text string) bool {
	said := plain(text)
	if has(said, "no|not|dont|hi|hello|hey|hola|hallo|bonjour|привет|thanks|thank|thx|discuss|talk|chat|what|why|how|where|when|which|who") {
		return false
	}
	if isQuestion(text) {
		return has(said, "fix|apply|implement|do it|do that|do them|do both")
	}
	return len(Choices(text)) > 0 ||
		has(said, "ok|okay|k|alright|fine|good|perfect|go|do|fix|apply|implement|make it|try|both|all|please|hazlo|adelante|mach|vas|ок|хорошо")
}

func isFromClient(text string) bool {
	return hasAnyPrefix(text, interruption, "[SYSTEM", "Caveat:", "Stop hook feedback", "Operation stopped by hook", "<task-notification",
		"This session is being continued", "Base directory for this skill", "The user wants to clarify these questions",
		"Note: The user's next message")
}

func isCommand(text string) bool {
	name, _ := CutCommand(text)
	return strings.HasPrefix(name, "/") && !strings.ContainsAny(name[1:], "/.") // and no path
}

// CutCommand parts a slash command's name from its arguments.
func CutCommand(text string) (name, arguments string) {
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// IsMachineMade reports whether a prompt is a command, or something that a program put in the user's name.
func IsMachineMade(prompt string) bool {
	prompt = strings.TrimSpace(prompt)
	return isCommand(prompt) || isFromClient(prompt) || hasAnyPrefix(prompt, "<", "!", "{", planHandOver, "You are a")
}
