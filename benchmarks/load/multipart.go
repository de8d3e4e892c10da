package main

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"
)

const multipartKey = "multipart"

// putMultipart uploads one object whose parts are the dataset's items.
func putMultipart(b *bucket, data dataset) (figures, error) {
	if err := b.create(); err != nil {
		return nil, err
	}
	start := time.Now()
	_, reply, err := b.call("POST", multipartKey, url.Values{"uploads": {""}}, nil)
	if err != nil {
		return nil, err
	}
	var upload struct{ UploadId string }
	if err := xml.Unmarshal(reply, &upload); err != nil {
		return nil, err
	}
	etags := make([]string, data.count)
	_, err = timed(data, func(item int, buffer []byte) error {
		etags[item] = etagOf(data.body(item, buffer))
		query := url.Values{"uploadId": {upload.UploadId}, "partNumber": {strconv.Itoa(item + 1)}}
		return b.put(multipartKey, query, buffer, etags[item])
	})
	if err != nil {
		return nil, err
	}
	parts := []byte("<CompleteMultipartUpload>")
	for item, etag := range etags {
		parts = fmt.Appendf(parts, "<Part><PartNumber>%d</PartNumber><ETag>%s</ETag></Part>", item+1, etag)
	}
	parts = append(parts, "</CompleteMultipartUpload>"...)
	if _, reply, err = b.call("POST", multipartKey, url.Values{"uploadId": {upload.UploadId}}, parts); err != nil {
		return nil, err
	}
	// S3 may report that completing failed in the body of a 200.
	if !bytes.Contains(reply, []byte("<CompleteMultipartUploadResult")) {
		return nil, fmt.Errorf("completing the upload: %q", reply)
	}
	return figures{"seconds": time.Since(start).Seconds()}, nil
}

// getMultipart reads that object in one request and compares all of it.
func getMultipart(b *bucket, data dataset) (figures, error) {
	start := time.Now()
	response, err := b.open("GET", multipartKey, nil, nil)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if want := int64(data.count) * int64(data.sizeBytes); response.ContentLength != want {
		return nil, fmt.Errorf("the object has %d bytes, not %d", response.ContentLength, want)
	}
	got, want := make([]byte, data.sizeBytes), make([]byte, data.sizeBytes)
	for item := range data.count {
		if _, err := io.ReadFull(response.Body, got); err != nil {
			return nil, fmt.Errorf("part %d: %w", item+1, err)
		}
		if !bytes.Equal(got, data.body(item, want)) {
			return nil, fmt.Errorf("part %d: wrong bytes", item+1)
		}
	}
	return figures{"seconds": time.Since(start).Seconds()}, nil
}
