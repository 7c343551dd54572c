package dismissal

// RuleID names one time that the user asked for something, by the transcript's id for the message and
// the clause of it that asks. Dismissed rules share the dead ends' table, and so their way through an
// export, a rebuild and a repair. Without the message, the id tells nothing of the words.
func RuleID(message, clause string) string { return shortHash("rule\n" + message + "\n" + clause) }
