package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// A call has Op; a reply has Result or Error. The other end is support/channel.ts.
type line struct {
	ID     int64           `json:"id"`
	Op     string          `json:"op,omitempty"`
	Args   json.RawMessage `json:"args,omitempty"`
	Result any             `json:"result,omitempty"`
	Error  string          `json:"error,omitempty"`
}

// channel makes and answers calls as JSON lines.
type channel struct {
	operations map[string]func(args) (any, error)
	out        *json.Encoder
	writing    sync.Mutex
	calls      sync.Map
	lastID     atomic.Int64
}

func (c *channel) call(op string, given any) (any, error) {
	id := c.lastID.Add(1)
	reply := make(chan line, 1)
	c.calls.Store(id, reply)
	encoded, _ := json.Marshal(given)
	c.write(line{ID: id, Op: op, Args: encoded})
	answer := <-reply
	if answer.Error != "" {
		return nil, errors.New(answer.Error)
	}
	return answer.Result, nil
}

// serve returns when the input ends.
func (c *channel) serve(in io.Reader) {
	decoder := json.NewDecoder(bufio.NewReader(in))
	for {
		var next line
		if decoder.Decode(&next) != nil {
			return
		}
		if next.Op != "" {
			go c.answer(next)
		} else if reply, ok := c.calls.LoadAndDelete(next.ID); ok {
			reply.(chan line) <- next
		}
	}
}

func (c *channel) answer(request line) {
	reply := line{ID: request.ID}
	var given args
	err := json.Unmarshal(request.Args, &given)
	if operation, known := c.operations[request.Op]; !known {
		err = fmt.Errorf("no operation %s", request.Op)
	} else if err == nil {
		reply.Result, err = operation(given)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	c.write(reply)
}

func (c *channel) write(next line) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = c.out.Encode(next)
}
