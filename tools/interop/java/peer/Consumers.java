package peer;

import harness.Args;
import harness.Channel;
import java.util.List;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.client.consumer.MessageSelector;
import org.apache.rocketmq.client.consumer.listener.ConsumeConcurrentlyStatus;
import org.apache.rocketmq.client.consumer.listener.ConsumeOrderlyStatus;
import org.apache.rocketmq.client.consumer.listener.MessageListenerConcurrently;
import org.apache.rocketmq.client.consumer.listener.MessageListenerOrderly;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.MessageExt;

/** Push consumers whose handler is the parent's operation of the same name as their handle. */
record Consumers(Clients clients, Channel channel) {
  Object start(Args args) throws Exception {
    DefaultMQPushConsumer consumer = new DefaultMQPushConsumer(args.text("group"));
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.setAwaitTerminationMillisWhenShutdown(10_000);
    clients.add(args, consumer, consumer::shutdown);

    if (args.has("sql")) consumer.subscribe(args.text("topic"), MessageSelector.bySql(args.text("sql")));
    else consumer.subscribe(args.text("topic"), args.text("tags"));

    // Java's client takes a listener that throws as a request to retry.
    if (Boolean.TRUE.equals(args.values().get("ordered"))) {
      consumer.registerMessageListener((MessageListenerOrderly) (messages, context) -> {
        deliver(args, messages);
        return ConsumeOrderlyStatus.SUCCESS;
      });
    } else {
      consumer.registerMessageListener((MessageListenerConcurrently) (messages, context) -> {
        deliver(args, messages);
        return ConsumeConcurrentlyStatus.CONSUME_SUCCESS;
      });
    }
    consumer.start();
    return null;
  }

  private void deliver(Args args, List<MessageExt> messages) {
    for (MessageExt message : messages) channel.call(args.text("handle"), Messages.write(message));
  }
}
