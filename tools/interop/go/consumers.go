package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/apache/rocketmq-client-go/v2"
	"github.com/apache/rocketmq-client-go/v2/consumer"
	"github.com/apache/rocketmq-client-go/v2/primitive"
)

func consumerOptions(a args) []consumer.Option {
	options := []consumer.Option{
		consumer.WithGroupName(a.Group),
		consumer.WithInstance(a.Handle),
		consumer.WithNsResolver(a.resolver()),
		consumer.WithCredentials(a.Credentials),
		consumer.WithConsumeFromWhere(consumer.ConsumeFromFirstOffset),
		consumer.WithConsumerOrder(a.Ordered),
	}
	if a.Broadcast {
		options = append(options, consumer.WithConsumerModel(consumer.BroadCasting))
	}
	if a.MaxRetries > 0 {
		options = append(options, consumer.WithMaxReconsumeTimes(a.MaxRetries))
	}
	return options
}

func selectorOf(a args) consumer.MessageSelector {
	if a.SQL != "" {
		return consumer.MessageSelector{Type: consumer.SQL92, Expression: a.SQL}
	}
	return consumer.MessageSelector{Type: consumer.TAG, Expression: a.Tags}
}

// startConsumer starts a push consumer whose handler is the parent's operation of the same name as its handle.
func startConsumer(a args) (any, error) {
	client, err := rocketmq.NewPushConsumer(consumerOptions(a)...)
	if err != nil {
		return nil, err
	}
	var responder rocketmq.Producer
	if a.Replies {
		if responder, err = rocketmq.NewProducer(producerOptions(a, a.Handle+"-replies")...); err != nil {
			return nil, err
		}
		if err = responder.Start(); err != nil {
			return nil, err
		}
	}
	handle := func(message *primitive.MessageExt) error {
		result, err := parent.call(a.Handle, writeMessage(message))
		if err != nil || responder == nil {
			return err
		}
		reply, err := consumer.CreateReplyMessage(message, []byte(fmt.Sprint(result)))
		if err == nil {
			// CreateReplyMessage drops the body.
			reply.Body = []byte(fmt.Sprint(result))
			// A requester that is not connected is no reason to deliver the request again.
			_, _ = responder.SendSync(context.Background(), reply)
		}
		return err
	}
	err = client.Subscribe(a.Topic, selectorOf(a), func(_ context.Context, messages ...*primitive.MessageExt) (consumer.ConsumeResult, error) {
		for _, message := range messages {
			if handle(message) == nil {
				continue
			}
			if a.Ordered {
				return consumer.SuspendCurrentQueueAMoment, nil
			}
			return consumer.ConsumeRetryLater, nil
		}
		return consumer.ConsumeSuccess, nil
	})
	if err != nil {
		return nil, err
	}
	clients.Store(a.Handle, client)
	return nil, client.Start()
}

// poll reads a number of messages with a pull consumer, and commits them.
func poll(a args) (any, error) {
	client, err := rocketmq.NewPullConsumer(consumerOptions(a)...)
	if err == nil {
		err = client.Subscribe(a.Topic, selectorOf(a))
	}
	if err == nil {
		err = client.Start()
	}
	if err != nil {
		return nil, err
	}
	defer client.Shutdown()
	found := []any{}
	for deadline := time.Now().Add(2 * patience); len(found) < a.Count && time.Now().Before(deadline); {
		batch, err := client.Poll(context.Background(), time.Second)
		if errors.Is(err, consumer.ErrNoNewMsg) {
			continue
		} else if err != nil {
			return nil, err
		}
		for _, message := range batch.GetMsgList() {
			found = append(found, writeMessage(message))
		}
		client.ACK(context.Background(), batch, consumer.ConsumeSuccess)
	}
	return found, client.PersistOffset(context.Background(), a.Topic)
}
