package daemon

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"lore/internal/system/safefile"
	"lore/internal/system/textfile"
)

// Token returns the bearer token, which it makes if there is none.
func Token(stateDir string) (token string, err error) {
	path := filepath.Join(stateDir, TokenFile)
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return "", fmt.Errorf("cannot create lore's folder: %w; set LORE_HOME to a writable one", err)
	}
	if token, err = ReadToken(stateDir); token == "" && err == nil {
		secret := make([]byte, 32)
		_, _ = rand.Read(secret) // it cannot fail
		err = safefile.CreateAs(path, []byte(hex.EncodeToString(secret)+"\n"), 0o600)
		token, _ = ReadToken(stateDir)
		if token != "" { // perhaps a quicker process's
			return token, nil
		}
	}
	if err != nil {
		return "", err
	}
	return token, os.Chmod(path, 0o600)
}

// ReadToken returns "" if there is no token yet.
func ReadToken(stateDir string) (string, error) {
	const shortest = 32
	path := filepath.Join(stateDir, TokenFile)
	text, err := textfile.Read(path)
	token := strings.TrimSpace(text)
	if _, missing := os.Lstat(path); err != nil || missing != nil {
		return "", err
	}
	if len(token) < shortest || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fmt.Errorf("%s must hold one word of at least %d plain characters; delete it, and lore makes a new token", path, shortest)
	}
	return token, nil
}

func hasToken(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	// Hashing first hides the length too.
	got, want := sha256.Sum256([]byte(strings.TrimSpace(given))), sha256.Sum256([]byte(token))
	return hmac.Equal(got[:], want[:]) && strings.EqualFold(scheme, "Bearer")
}

// A listener shows that it has the token by signing a client's challenge. The address that the
// client reached is signed too, so whoever sits on another port cannot pass the question on.
const challengeHeader, proofHeader = "Lore-Challenge", "Lore-Proof"

func proof(token, challenge string, address net.Addr) string {
	mac := hmac.New(sha256.New, []byte(token))
	fmt.Fprintf(mac, "%s\n%s", address, challenge)
	return hex.EncodeToString(mac.Sum(nil))
}

func prove(w http.ResponseWriter, r *http.Request, token string) {
	if address, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && r.Header.Get(challengeHeader) != "" {
		w.Header().Set(proofHeader, proof(token, r.Header.Get(challengeHeader), address))
	}
}
