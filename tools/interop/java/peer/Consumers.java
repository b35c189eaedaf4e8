package peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import harness.Args;
import harness.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.MessageSelector;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.utils.MessageUtil;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;

record Consumers(Clients clients, Channel channel) {
  /** Starts a push consumer whose handler is the parent's operation of the same name as its handle. */
  Object start(Args args) throws Exception {
    var consumer = new DefaultMQPushConsumer(
        args.text("group"), Clients.signer(args), new AllocateMessageQueueAveragely(), args.flag("trace"), null);
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.setAwaitTerminationMillisWhenShutdown(10_000);
    if (args.has("maxRetries")) consumer.setMaxReconsumeTimes(args.integer("maxRetries"));
    if (args.flag("broadcast")) new Args(Map.of("messageModel", "BROADCASTING")).applyTo(consumer);
    DefaultMQProducer responder = args.flag("replies") ? new DefaultMQProducer(args.text("group")) : null;
    clients.add(args, consumer, () -> {
      consumer.shutdown();
      if (responder != null) responder.shutdown();
    });
    if (responder != null) {
      responder.resetClientConfig(consumer);
      responder.start();
    }

    if (args.has("sql")) consumer.subscribe(args.text("topic"), MessageSelector.bySql(args.text("sql")));
    else consumer.subscribe(args.text("topic"), args.text("tags"));

    // Java's client takes a listener that throws as a request to retry.
    if (args.flag("ordered")) {
      consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
        deliver(args, messages, responder);
        return ConsumeOrderlyStatus.SUCCESS;
      });
    } else {
      consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
        deliver(args, messages, responder);
        return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
      });
    }
    consumer.start();
    return null;
  }

  /** Reads a number of messages with a lite pull consumer, and commits them. */
  @SuppressWarnings("deprecation")
  Object poll(Args args) throws Exception {
    var consumer = new DefaultLitePullConsumer(args.text("group"));
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    clients.add(args, consumer, consumer::shutdown);
    consumer.subscribe(args.text("topic"), args.text("tags"));
    consumer.start();
    List<Object> found = new ArrayList<>();
    for (int idle = 0; found.size() < args.integer("count") && idle < 60; idle++) {
      for (MessageExt message : consumer.poll(1000)) found.add(Messages.write(message));
    }
    consumer.commitSync();
    clients.close(args);
    return found;
  }

  private void deliver(Args args, List<MessageExt> messages, DefaultMQProducer responder) {
    for (MessageExt message : messages) {
      Object result = channel.call(args.text("handle"), Messages.write(message));
      if (responder == null) continue;
      try {
        responder.send(MessageUtil.createReplyMessage(message, result.toString().getBytes(UTF_8)), 30_000);
      } catch (Exception error) {
        throw new IllegalStateException(error);
      }
    }
  }
}
