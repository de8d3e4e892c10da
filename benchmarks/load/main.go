// Command load drives an S3 endpoint, checks every response, and prints what it measured as JSON.
// It reads its keys from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// figures maps a measure, named with its unit, to its value.
type figures map[string]float64

var workloads = map[string]func(*bucket, dataset) (figures, error){
	"rates":         rates,
	"put":           putNew,
	"fill":          fill,
	"list":          list,
	"read":          read,
	"put-multipart": putMultipart,
	"get-multipart": getMultipart,
}

func main() {
	log.SetFlags(0)
	address := flag.String("address", "", "the server's HOST:PORT")
	name := flag.String("bucket", "", "the bucket, which a workload that writes creates")
	var data dataset
	flag.IntVar(&data.count, "count", 1, "the number of objects or parts")
	flag.IntVar(&data.sizeBytes, "size", 4096, "the bytes in each")
	flag.IntVar(&data.atOnce, "at-once", 1, "the number of requests in flight")
	flag.Parse()
	workload := workloads[flag.Arg(0)]
	if workload == nil || *address == "" || *name == "" {
		log.Fatal("usage: load -address HOST:PORT -bucket NAME [-count N] [-size BYTES] [-at-once N] " +
			"rates|put|fill|list|read|put-multipart|get-multipart")
	}
	data.seed = *name
	result, err := workload(newBucket(*address, *name, data.atOnce), data)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(result)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// timed calls step for every item of data, with a buffer of an item's size, and stops at the first error.
func timed(data dataset, step func(item int, buffer []byte) error) (seconds float64, err error) {
	var next atomic.Int64
	var workers sync.WaitGroup
	failures := make([]error, data.atOnce)
	start := time.Now()
	for worker := range data.atOnce {
		workers.Add(1)
		go func() {
			defer workers.Done()
			buffer := make([]byte, data.sizeBytes)
			for item := int(next.Add(1) - 1); item < data.count; item = int(next.Add(1) - 1) {
				if failures[worker] = step(item, buffer); failures[worker] != nil {
					next.Store(int64(data.count))
				}
			}
		}()
	}
	workers.Wait()
	return time.Since(start).Seconds(), errors.Join(failures...)
}
