package main

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

// A bucket sends requests signed with SigV4. Payloads are unsigned, as S3's clients send them over TLS.
// Its keys must need no escaping.
type bucket struct {
	address, name, accessKey, secretKey string
	client                              *http.Client
}

func newBucket(address, name string, connections int) *bucket {
	transport := &http.Transport{MaxIdleConnsPerHost: connections, DisableCompression: true, WriteBufferSize: 64 << 10}
	client := &http.Client{Transport: transport, Timeout: 30 * time.Minute}
	return &bucket{address, name, os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"), client}
}

// open fails unless the status is 200. The caller closes the response's body.
func (b *bucket) open(method, key string, query url.Values, body []byte) (*http.Response, error) {
	target := url.URL{Scheme: "http", Host: b.address, Path: strings.TrimSuffix("/"+b.name+"/"+key, "/")}
	target.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	request, err := http.NewRequest(method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	b.sign(request)
	response, err := b.client.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		detail, _ := io.ReadAll(io.LimitReader(response.Body, 1024))
		return nil, fmt.Errorf("%s %s: %s %q", method, target.Path, response.Status, detail)
	}
	return response, err
}

func (b *bucket) call(method, key string, query url.Values, body []byte) (http.Header, []byte, error) {
	response, err := b.open(method, key, query, body)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return response.Header, reply, err
}

func (b *bucket) create() error {
	_, _, err := b.call("PUT", "", nil, nil)
	return err
}

func (b *bucket) put(key string, query url.Values, body []byte, etag string) error {
	header, _, err := b.call("PUT", key, query, body)
	if err == nil && header.Get("ETag") != etag {
		return fmt.Errorf("PUT %s: the ETag is %q, not %q", key, header.Get("ETag"), etag)
	}
	return err
}

func (b *bucket) get(key string, want, buffer []byte) error {
	response, err := b.open("GET", key, nil, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if _, err := io.ReadFull(response.Body, buffer); err != nil {
		return fmt.Errorf("GET %s: %w", key, err)
	}
	if response.ContentLength != int64(len(want)) || !bytes.Equal(buffer, want) {
		return fmt.Errorf("GET %s: wrong bytes", key)
	}
	return nil
}

func (b *bucket) sign(request *http.Request) {
	const payload, signed = "UNSIGNED-PAYLOAD", "host;x-amz-content-sha256;x-amz-date"
	now := time.Now().UTC().Format("20060102T150405Z")
	scope := []string{now[:8], "us-east-1", "s3", "aws4_request"}
	canonical := strings.Join([]string{request.Method, request.URL.Path, request.URL.RawQuery,
		"host:" + b.address, "x-amz-content-sha256:" + payload, "x-amz-date:" + now, "", signed, payload}, "\n")
	toSign := fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", now, strings.Join(scope, "/"), sha256.Sum256([]byte(canonical)))
	signature := []byte("AWS4" + b.secretKey)
	for _, text := range append(scope, toSign) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(text))
		signature = mac.Sum(nil)
	}
	request.Header.Set("x-amz-date", now)
	request.Header.Set("x-amz-content-sha256", payload)
	request.Header.Set("Authorization", fmt.Sprintf("AWS4-HMAC-SHA256 Credential=%s/%s, SignedHeaders=%s, Signature=%x",
		b.accessKey, strings.Join(scope, "/"), signed, signature))
}
