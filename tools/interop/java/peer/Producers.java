package peer;

import harness.Args;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.client.producer.selector.SelectMessageQueueByHash;
import org.apache.rocketmq.common.message.Message;

record Producers(Clients clients) {
  Object start(Args args) throws Exception {
    DefaultMQProducer producer = new DefaultMQProducer(args.text("group"));
    // A cold JVM on a busy machine can spend the default 3 s before it has written anything.
    producer.setSendMsgTimeout(30_000);
    clients.add(args, producer, producer::shutdown);
    producer.start();
    return null;
  }

  Object send(Args args) throws Exception {
    DefaultMQProducer producer = clients.get(args, DefaultMQProducer.class);
    Message message = Messages.read(args.text("topic"), args);
    if (args.has("orderKey")) {
      return Messages.write(producer.send(message, new SelectMessageQueueByHash(), args.text("orderKey")));
    }
    return switch (args.text("mode")) {
      case "SYNC" -> Messages.write(producer.send(message));
      case "ASYNC" -> Messages.write(sendWithCallback(producer, message));
      case "ONEWAY" -> {
        producer.sendOneway(message);
        yield null;
      }
      default -> throw new IllegalArgumentException("No mode " + args.text("mode"));
    };
  }

  Object sendBatch(Args args) throws Exception {
    var messages = args.objects("messages").stream().map(each -> Messages.read(args.text("topic"), each)).toList();
    return Messages.write(clients.get(args, DefaultMQProducer.class).send(messages));
  }

  private static SendResult sendWithCallback(DefaultMQProducer producer, Message message) throws Exception {
    var result = new CompletableFuture<SendResult>();
    producer.send(message, new SendCallback() {
      @Override
      public void onSuccess(SendResult sent) {
        result.complete(sent);
      }

      @Override
      public void onException(Throwable error) {
        result.completeExceptionally(error);
      }
    });
    return result.get();
  }
}
