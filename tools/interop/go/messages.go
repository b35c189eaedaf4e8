package main

import (
	"strings"

	"github.com/apache/rocketmq-client-go/v2/primitive"
)

func readMessage(topic string, a args) *primitive.Message {
	message := primitive.NewMessage(topic, a.Body)
	for name, value := range a.Properties {
		message.WithProperty(name, value)
	}
	message.WithTag(a.Tag)
	message.WithShardingKey(a.OrderKey)
	if len(a.Keys) > 0 {
		message.WithKeys(a.Keys)
	}
	return message
}

func writeMessage(message *primitive.MessageExt) map[string]any {
	return map[string]any{
		"id":             message.MsgId,
		"offsetId":       message.OffsetMsgId,
		"topic":          message.Topic,
		"body":           message.Body,
		"tag":            message.GetTags(),
		"keys":           strings.Fields(message.GetKeys()),
		"properties":     message.GetProperties(),
		"queueId":        message.Queue.QueueId,
		"queueOffset":    message.QueueOffset,
		"reconsumeTimes": message.ReconsumeTimes,
		"storeSize":      message.StoreSize,
		"storeTimestamp": message.StoreTimestamp,
	}
}

func writeReceipt(result *primitive.SendResult, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	queue := result.MessageQueue
	return map[string]any{
		"status":      map[bool]string{true: "SEND_OK", false: "NOT_OK"}[result.Status == primitive.SendOK],
		"id":          result.MsgID,
		"offsetId":    result.OffsetMsgID,
		"queue":       map[string]any{"topic": queue.Topic, "brokerName": queue.BrokerName, "queueId": queue.QueueId},
		"queueOffset": result.QueueOffset,
	}, nil
}
