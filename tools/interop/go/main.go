// Any number of Go producers and consumers in one process. The other end is support/peer.ts.
package main

import (
	"encoding/json"
	"os"
	"strings"
	"sync"

	"github.com/apache/rocketmq-client-go/v2/primitive"
	"github.com/apache/rocketmq-client-go/v2/rlog"
)

// args holds the arguments of every operation. Bodies travel as Base64.
type args struct {
	Handle, NameServers, Group, Topic, Tag, Tags, SQL, Mode, OrderKey, State string
	Body                                                                     []byte
	Keys                                                                     []string
	Properties                                                               map[string]string
	Messages                                                                 []args
	Ordered, Broadcast, Transactional, Keyed, Replies                        bool
	MaxRetries                                                               int32
	Count                                                                    int
	Credentials                                                              primitive.Credentials
}

func (a args) resolver() primitive.NsResolver {
	return primitive.NewPassthroughResolver(strings.Split(a.NameServers, ";"))
}

var (
	parent  channel
	clients sync.Map
)

func closeClient(a args) (any, error) {
	if client, ok := clients.LoadAndDelete(a.Handle); ok {
		return nil, client.(interface{ Shutdown() error }).Shutdown()
	}
	return nil, nil
}

func main() {
	rlog.SetLogLevel("fatal")
	parent.out = json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	parent.operations = map[string]func(args) (any, error){
		"producer":    startProducer,
		"send":        send,
		"sendBatch":   sendBatch,
		"transaction": transact,
		"request":     request,
		"consumer":    startConsumer,
		"poll":        poll,
		"close":       closeClient,
	}
	parent.serve(os.Stdin)
}
