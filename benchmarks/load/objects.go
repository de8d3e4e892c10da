package main

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// rates writes new objects, writes the same bodies under other keys, and reads the first lot.
func rates(b *bucket, data dataset) (figures, error) {
	return timeSteps(b, data, "put", "again", "get")
}

// putNew is the first step of rates alone.
func putNew(b *bucket, data dataset) (figures, error) {
	return timeSteps(b, data, "put")
}

// timeSteps makes the bodies and their MD5s before the clock starts, which leaves the cores to the server.
func timeSteps(b *bucket, data dataset, names ...string) (figures, error) {
	bodies, etags := make([][]byte, data.count), make([]string, data.count)
	for item := range bodies {
		bodies[item] = data.body(item, make([]byte, data.sizeBytes))
		etags[item] = etagOf(bodies[item])
	}
	if err := b.create(); err != nil {
		return nil, err
	}
	steps := map[string]func(int, []byte) error{
		"put":   func(i int, _ []byte) error { return b.put(data.key(i), nil, bodies[i], etags[i]) },
		"again": func(i int, _ []byte) error { return b.put("again/"+data.key(i), nil, bodies[i], etags[i]) },
		"get":   func(i int, buffer []byte) error { return b.get(data.key(i), bodies[i], buffer) },
	}
	result := figures{}
	for _, name := range names {
		seconds, err := timed(data, steps[name])
		if err != nil {
			return nil, err
		}
		result[name+"_seconds"] = seconds
	}
	return result, nil
}

// fill writes any number of objects, making each as it goes.
func fill(b *bucket, data dataset) (figures, error) {
	if err := b.create(); err != nil {
		return nil, err
	}
	seconds, err := timed(data, func(item int, buffer []byte) error {
		body := data.body(item, buffer)
		return b.put(data.key(item), nil, body, etagOf(body))
	})
	return figures{"seconds": seconds}, err
}

// read compares every object that fill wrote.
func read(b *bucket, data dataset) (figures, error) {
	seconds, err := timed(data, func(item int, buffer []byte) error {
		return b.get(data.key(item), data.body(item, make([]byte, data.sizeBytes)), buffer)
	})
	return figures{"seconds": seconds}, err
}

// list checks that a listing holds just what fill wrote, in order. Only the requests are timed,
// since parsing a page takes longer than a server needs to write it.
func list(b *bucket, data dataset) (figures, error) {
	query, buffer := url.Values{"list-type": {"2"}}, make([]byte, data.sizeBytes)
	seconds, listed, previous := 0.0, 0, ""
	for more := true; more; {
		start := time.Now()
		_, reply, err := b.call("GET", "", query, nil)
		seconds += time.Since(start).Seconds()
		if err != nil {
			return nil, err
		}
		var page struct {
			IsTruncated           bool
			NextContinuationToken string
			Contents              []struct {
				Key, ETag string
				Size      int
			}
		}
		if err := xml.Unmarshal(reply, &page); err != nil {
			return nil, err
		}
		for _, entry := range page.Contents {
			_, number, _ := strings.Cut(entry.Key, "-")
			item, _ := strconv.Atoi(number)
			if entry.Key <= previous || item >= data.count || entry.Key != data.key(item) ||
				entry.Size != data.sizeBytes || entry.ETag != etagOf(data.body(item, buffer)) {
				return nil, fmt.Errorf("wrong entry after %q: %+v", previous, entry)
			}
			previous = entry.Key
		}
		listed += len(page.Contents)
		more = page.IsTruncated && len(page.Contents) > 0
		query.Set("continuation-token", page.NextContinuationToken)
	}
	if listed != data.count {
		return nil, fmt.Errorf("listed %d keys, not %d", listed, data.count)
	}
	return figures{"seconds": seconds}, nil
}
