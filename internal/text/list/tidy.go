package list

import "strings"

// Tidy is [Split] for items that are apart already, such as those of a stored list. An item
// that has no quote, bracket or # stays exactly as it is.
func Tidy(items []string) []string {
	tidy := make([]string, 0, len(items))
	for _, item := range items {
		if strings.ContainsAny(item, `"'[]#`) {
			tidy = append(tidy, Split(item)...)
		} else {
			tidy = append(tidy, item)
		}
	}
	return tidy
}
