package bytemask

import (
	"math/rand/v2"
	"testing"
)

func TestEveryByteAtEveryPlaceMatchesThePortableCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for c := range 256 {
		for at := range Size {
			var block Block
			for i := range block {
				block[i] = byte(random.IntN(256))
			}
			block[at] = byte(c)
			var got, want [2]uint64
			got[0], got[1] = Words(&block)
			want[0], want[1] = portableWords(&block)
			if got != want {
				t.Fatalf("%q gives %x, and should give %x", block, got, want)
			}
		}
	}
}

func TestAShortTextIsFilledUpWithSpaces(t *testing.T) {
	spare := Block{5: 'x', 63: '#'}
	if plain, special := Words(At("a_1 é", &spare)); plain != 0b111 || special != 0b110000 {
		t.Errorf("got %b and %b", plain, special)
	}
}
