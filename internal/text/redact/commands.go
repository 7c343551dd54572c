package redact

import (
	"path"
	"strings"
)

// commandRules match a password that a program takes under a flag that says nothing, or from a pipe.
func commandRules() []rule {
	const mysql = "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump mariadb-admin"
	return []rule{
		programFlag(" -u ", userAndPassword, "curl"),
		programFlag(" -U ", userAndPassword, "curl"),
		programFlag(" --user ", userAndPassword, "curl"),
		programFlag(" --proxy-user ", userAndPassword, "curl"),
		programFlag(" -a ", userAndPassword, "http https xh"),
		programFlag(" -b ", cookieArgument, "curl"),
		programFlag(" -p ", argument, "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport"),
		programFlag(" -p", argument, mysql+" sshpass 7z 7za"),
		programFlag(" -P ", argument, "sqlcmd bcp mosquitto_pub mosquitto_sub zip unzip ipmitool"), //nolint:misspell // the program's name
		programFlag(" -a ", argument, "redis-cli valkey-cli"),
		programFlag(" -w ", argument, "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password"),
		programFlag("-SecureString ", argument, "convertto"),
		{marker: "--password-stdin", find: echoedPassword},
		{marker: "--with-token", find: echoedPassword},
		{marker: "sudo -S", find: echoedPassword},
		{marker: "chpasswd", find: echoedPassword},
	}
}

func programFlag(flag string, value func(s string, at int) span, programs string) rule {
	takers := words(programs)
	return rule{marker: flag, find: func(s string, at int) span {
		secret := value(s, at+len(flag))
		if secret.isEmpty() || !isFlagOf(takers, s[commandStart(s, at):at]) {
			return span{}
		}
		return secret
	}}
}

// commandStart returns where the command that reaches a place starts, on this line or one that it continues.
func commandStart(s string, at int) int {
	const longestCommand = 600
	limit := max(0, at-longestCommand)
	for ; at > limit; at-- {
		c := s[at-1]
		isContinued := strings.HasSuffix(s[:at], "\\\n") || strings.HasSuffix(s[:at], "\\\r\n")
		if c == '\n' && !isContinued || c == '|' || c == ';' || c == '&' && byteAt(s, at-2) == '&' {
			break
		}
	}
	return at
}

var (
	// These take a program's name as a file's, a package's or a pattern.
	fileTools = words("find fd grep rg ls cp mv rm mkdir chown chmod tar rsync du ps pgrep install git cargo go")
	// After one of these, the flags are its own.
	otherPrograms = words("ssh scp sftp")
	// These log in with a password after -p.
	registryClients = words("docker podman buildah skopeo nerdctl oras registry az oc cf")
)

// isFlagOf reports whether a flag that follows command belongs to one of the programs.
func isFlagOf(programs wordList, command string) bool {
	found, isAboutFiles, previous := false, false, ""
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`(=", r) }) {
		// A folder may be named after a program, as /var/lib/mysql is.
		if folder, file := path.Split(word); folder == "./" || strings.HasSuffix(folder, "bin/") {
			word = file
		}
		word = strings.TrimSuffix(word, ".exe")
		switch {
		case programs.has(word):
			isContainerName := previous == "--name"
			isOtherLogin := word == "login" && !registryClients.has(previous)
			found = found || !isAboutFiles && !isContainerName && !isOtherLogin
		case otherPrograms.has(word):
			found = false
		case fileTools.has(word) && (previous == "" || previous == "sudo" || previous == "$"):
			isAboutFiles = true
		}
		previous = word
	}
	return found
}

// findFlags are what follows -p in the flags of find, and of Go's tools.
var findFlags = words("rint rint0 rintf rune erm ath ort assword")

func argument(s string, at int) span {
	value, isQuoted := readQuoted(s, at)
	if !isQuoted {
		value.span = span{at, shortRunEnd(s, at, isWordByte)}
		value.text = value.in(s)
	}
	isPorts := strings.Contains(value.text, ":") && !hasLetter(value.text)
	if isPorts || strings.HasPrefix(value.text, "-") || findFlags.has(value.text) || !isGivenPassword(value.text) {
		return span{}
	}
	return value.span
}

func userAndPassword(s string, at int) span {
	both, isQuoted := readQuoted(s, at)
	if !isQuoted {
		both.span = span{at, shortRunEnd(s, at, isWordByte)}
	}
	user, password, found := strings.Cut(both.in(s), ":")
	if !found || !isGivenPassword(password) {
		return span{}
	}
	return span{both.start + len(user) + 1, both.end}
}

func cookieArgument(s string, at int) span {
	return cookies(s, shortRunEnd(s, at, func(c byte) bool { return isQuote(c) || c == '\\' }))
}

// echoedPassword matches what echo pipes into a command that reads a password.
func echoedPassword(s string, at int) span {
	pipe := commandStart(s, at) - 1
	if byteAt(s, pipe) != '|' {
		return span{}
	}
	start := commandStart(s, pipe)
	_, arguments, found := strings.Cut(s[start:pipe], "echo ")
	if !found {
		return span{}
	}
	from := pipe - len(strings.TrimPrefix(arguments, "-n "))
	if strings.HasPrefix(s[at:], "chpasswd") {
		return userAndPassword(s[:pipe], from)
	}
	return argument(s[:pipe], from)
}
