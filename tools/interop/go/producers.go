package main

import (
	"context"
	"time"

	"github.com/apache/rocketmq-client-go/v2"
	"github.com/apache/rocketmq-client-go/v2/primitive"
	"github.com/apache/rocketmq-client-go/v2/producer"
)

const patience = 30 * time.Second

// listener takes a local transaction's result from the message, and asks the parent about an undecided one.
type listener struct{ handle string }

func stateOf(name any) primitive.LocalTransactionState {
	switch name {
	case "commit":
		return primitive.CommitMessageState
	case "rollback":
		return primitive.RollbackMessageState
	}
	return primitive.UnkonwnState
}

func (listener) ExecuteLocalTransaction(message *primitive.Message) primitive.LocalTransactionState {
	return stateOf(message.GetProperty("localState"))
}

func (l listener) CheckLocalTransaction(message *primitive.MessageExt) primitive.LocalTransactionState {
	state, _ := parent.call(l.handle, writeMessage(message))
	return stateOf(state)
}

func producerOptions(a args, instance string) []producer.Option {
	options := []producer.Option{
		producer.WithGroupName(a.Group),
		producer.WithInstanceName(instance),
		producer.WithNsResolver(a.resolver()),
		producer.WithSendMsgTimeout(patience),
		producer.WithCredentials(a.Credentials),
	}
	if a.Keyed {
		options = append(options, producer.WithQueueSelector(producer.NewHashQueueSelector()))
	}
	return options
}

func startProducer(a args) (any, error) {
	var client interface{ Start() error }
	var err error
	if a.Transactional {
		client, err = rocketmq.NewTransactionProducer(listener{a.Handle}, producerOptions(a, a.Handle)...)
	} else {
		client, err = rocketmq.NewProducer(producerOptions(a, a.Handle)...)
	}
	if err != nil {
		return nil, err
	}
	clients.Store(a.Handle, client)
	return nil, client.Start()
}

func producerOf(a args) rocketmq.Producer {
	client, _ := clients.Load(a.Handle)
	return client.(rocketmq.Producer)
}

func send(a args) (any, error) {
	message := readMessage(a.Topic, a)
	switch a.Mode {
	case "ONEWAY":
		return nil, producerOf(a).SendOneWay(context.Background(), message)
	case "ASYNC":
		var receipt any
		done := make(chan error, 1)
		err := producerOf(a).SendAsync(context.Background(), func(_ context.Context, result *primitive.SendResult, err error) {
			receipt, err = writeReceipt(result, err)
			done <- err
		}, message)
		if err == nil {
			err = <-done
		}
		return receipt, err
	}
	return writeReceipt(producerOf(a).SendSync(context.Background(), message))
}

func sendBatch(a args) (any, error) {
	var messages []*primitive.Message
	for _, each := range a.Messages {
		messages = append(messages, readMessage(a.Topic, each))
	}
	return writeReceipt(producerOf(a).SendSync(context.Background(), messages...))
}

func transact(a args) (any, error) {
	client, _ := clients.Load(a.Handle)
	message := readMessage(a.Topic, a)
	message.WithProperty("localState", a.State)
	_, err := client.(rocketmq.TransactionProducer).SendMessageInTransaction(context.Background(), message)
	return nil, err
}

func request(a args) (any, error) {
	reply, err := producerOf(a).Request(context.Background(), 5*time.Second, readMessage(a.Topic, a))
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}
