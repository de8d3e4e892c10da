package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
)

// A dataset is a numbered series of bodies that can be made again from its seed, so none need be kept.
type dataset struct {
	seed                     string
	count, sizeBytes, atOnce int
}

// key scatters the items over the key space, as backup programs that name data by its hash do.
func (dataset) key(item int) string {
	return fmt.Sprintf("%016x-%d", uint64(item)*0x9e3779b97f4a7c15, item)
}

// body fills buffer with an AES key stream of the item's own: it neither compresses nor repeats in any other.
func (d dataset) body(item int, buffer []byte) []byte {
	secret := sha256.Sum256(fmt.Appendf(nil, "%s/%d", d.seed, item))
	block, err := aes.NewCipher(secret[:16])
	if err != nil {
		panic(err)
	}
	clear(buffer)
	cipher.NewCTR(block, secret[16:]).XORKeyStream(buffer, buffer)
	return buffer
}

func etagOf(body []byte) string {
	return fmt.Sprintf(`"%x"`, md5.Sum(body))
}
