package note

// Rule is the type of a note that lore rules keep made of the user's own words. It is not among
// [Types], so that neither a prefix nor an agent can make one.
const Rule = "rule"

// StoredTypes lists the types that notes can be listed by.
func StoredTypes() []string { return append(Types(), Rule) }
