package shop;

import java.io.OutputStream;
import java.util.List;
import org.apache.rocketmq.client.producer.SendCallback;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.client.consumer.DefaultMQPushConsumer;
import org.apache.rocketmq.spring.annotation.ConsumeMode;
import org.apache.rocketmq.spring.annotation.MessageModel;
import org.apache.rocketmq.spring.annotation.RocketMQMessageListener;
import org.apache.rocketmq.spring.annotation.RocketMQTransactionListener;
import org.apache.rocketmq.spring.annotation.SelectorType;
import org.apache.rocketmq.spring.core.RocketMQListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionListener;
import org.apache.rocketmq.spring.core.RocketMQLocalTransactionState;
import org.apache.rocketmq.spring.core.RocketMQPushConsumerLifecycleListener;
import org.apache.rocketmq.spring.core.RocketMQReplyListener;
import org.apache.rocketmq.spring.core.RocketMQTemplate;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessagingException;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;

/** A Spring Boot service that uses each feature of the starter, and prints what it sees. `run` prefixes its names. */
@SpringBootApplication
public class Shop {
  public static void main(String[] args) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    var context = SpringApplication.run(Shop.class, args);
    var template = context.getBean(RocketMQTemplate.class);
    String run = context.getEnvironment().getProperty("run");

    template.syncSend(run + "-plain:wanted", new Order("sync", 7));
    template.syncSend(run + "-plain:other", new Order("filtered out", 0));
    template.sendOneWay(run + "-plain:wanted", new Order("oneway", 8));
    template.asyncSend(run + "-plain:wanted", new Order("async", 9), new Acknowledgement());
    template.syncSend(run + "-plain:wanted", List.of(message(new Order("batch", 1)), message(new Order("batch", 2))));
    template.syncSend(run + "-plain:wanted", message(new Order("level", 3)), 30_000, 1);
    template.syncSendDelayTimeSeconds(run + "-plain:wanted", new Order("timer", 4), 1);
    for (int n = 0; n < 5; n++) template.syncSendOrderly(run + "-ordered", "step " + n, "key");
    for (int amount : new int[] {5, 500}) {
      template.syncSend(run + "-sql", MessageBuilder.withPayload("amount " + amount).setHeader("amount", amount).build());
    }
    template.syncSend(run + "-failing", "poison");
    template.syncSend(run + "-broadcast", "news");
    for (var state : RocketMQLocalTransactionState.values()) {
      template.sendMessageInTransaction(run + "-transactions", message(state.name()), state);
    }
    saw("reply " + ask(template, run + "-requests"));

    List<String> pulled;
    do pulled = template.receive(String.class, 1000); while (pulled.isEmpty());
    saw("pulled " + pulled);

    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(0);
  }

  public static class Order {
    public String kind;
    public int total;

    public Order() {}

    Order(String kind, int total) {
      this.kind = kind;
      this.total = total;
    }
  }

  /** Java may ask before its first heartbeat has reached the broker, and then cannot be answered. */
  static String ask(RocketMQTemplate template, String topic) {
    for (int attempt = 1; ; attempt++) {
      try {
        return template.sendAndReceive(topic, "ping", String.class, 3000);
      } catch (MessagingException error) {
        if (attempt == 20) throw error;
      }
    }
  }

  static void saw(String what) {
    System.out.println("saw: " + what);
  }

  static <T> Message<T> message(T payload) {
    return MessageBuilder.withPayload(payload).build();
  }

  static class Acknowledgement implements SendCallback {
    public void onSuccess(SendResult result) {
      saw("callback " + result.getSendStatus());
    }

    public void onException(Throwable error) {
      saw("callback " + error);
    }
  }

  /** Starts at the first message, so that none is missed while the listener is still joining. */
  abstract static class FromFirst implements RocketMQPushConsumerLifecycleListener {
    public void prepareStart(DefaultMQPushConsumer consumer) {
      consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    }
  }

  @Component
  @RocketMQMessageListener(topic = "${run}-plain", consumerGroup = "${run}-plain", selectorExpression = "wanted")
  static class Plain extends FromFirst implements RocketMQListener<Order> {
    public void onMessage(Order order) {
      saw("order " + order.kind + " " + order.total);
    }
  }

  @Component
  @RocketMQMessageListener(topic = "${run}-ordered", consumerGroup = "${run}-ordered", consumeMode = ConsumeMode.ORDERLY)
  static class Ordered extends FromFirst implements RocketMQListener<String> {
    public void onMessage(String text) {
      saw(text);
    }
  }

  @Component
  @RocketMQMessageListener(
      topic = "${run}-sql", consumerGroup = "${run}-sql", selectorType = SelectorType.SQL92, selectorExpression = "amount > 100")
  static class Filtered extends FromFirst implements RocketMQListener<String> {
    public void onMessage(String text) {
      saw(text);
    }
  }

  @Component
  @RocketMQMessageListener(topic = "${run}-failing", consumerGroup = "${run}-failing", maxReconsumeTimes = 1)
  static class Failing extends FromFirst implements RocketMQListener<String> {
    public void onMessage(String text) {
      saw("failed " + text);
      throw new IllegalStateException(text);
    }
  }

  @Component
  @RocketMQMessageListener(topic = "${run}-broadcast", consumerGroup = "${run}-broadcast", messageModel = MessageModel.BROADCASTING)
  static class Broadcast extends FromFirst implements RocketMQListener<String> {
    public void onMessage(String text) {
      saw("broadcast " + text);
    }
  }

  @Component
  @RocketMQMessageListener(topic = "${run}-requests", consumerGroup = "${run}-requests")
  static class Responder extends FromFirst implements RocketMQReplyListener<String, String> {
    public String onMessage(String text) {
      return text + " pong";
    }
  }

  @RocketMQTransactionListener
  static class Transactions implements RocketMQLocalTransactionListener {
    public RocketMQLocalTransactionState executeLocalTransaction(Message message, Object state) {
      return (RocketMQLocalTransactionState) state;
    }

    public RocketMQLocalTransactionState checkLocalTransaction(Message message) {
      boolean undecided = new String((byte[]) message.getPayload()).equals("UNKNOWN");
      return undecided ? RocketMQLocalTransactionState.COMMIT : RocketMQLocalTransactionState.UNKNOWN;
    }
  }
}
