package peer;

import harness.Args;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.rocketmq.client.producer.SendResult;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageClientExt;
import org.apache.rocketmq.common.message.MessageExt;
import org.apache.rocketmq.common.message.MessageQueue;

/** Messages and receipts to and from JSON. Bodies travel as Base64. */
final class Messages {
  static Message read(String topic, Args json) {
    Message message = new Message(topic, Base64.getDecoder().decode(json.text("body")));
    if (json.has("tag")) message.setTags(json.text("tag"));
    if (json.has("keys")) message.setKeys(json.texts("keys"));
    // Unlike putUserProperty, this also takes system properties such as DELAY.
    json.object("properties").values().forEach((name, value) -> MessageAccessor.putProperty(message, name, (String) value));
    return message;
  }

  static Map<String, Object> write(MessageExt message) {
    Map<String, Object> json = new HashMap<>();
    json.put("id", message.getMsgId());
    json.put("offsetId", message instanceof MessageClientExt ext ? ext.getOffsetMsgId() : message.getMsgId());
    json.put("topic", message.getTopic());
    json.put("body", Base64.getEncoder().encodeToString(message.getBody()));
    json.put("tag", message.getTags());
    json.put("keys", message.getKeys() == null ? new String[0] : message.getKeys().split(" "));
    json.put("properties", message.getProperties());
    json.put("queueId", message.getQueueId());
    json.put("queueOffset", message.getQueueOffset());
    json.put("reconsumeTimes", message.getReconsumeTimes());
    json.put("storeSize", message.getStoreSize());
    json.put("storeTimestamp", message.getStoreTimestamp());
    return json;
  }

  static Map<String, Object> write(SendResult result) throws ReflectiveOperationException {
    MessageQueue queue = result.getMessageQueue();
    Map<String, Object> json = new HashMap<>(Map.of(
        "status", result.getSendStatus().name(),
        "id", result.getMsgId(),
        "offsetId", result.getOffsetMsgId(),
        "queue", Map.of("topic", queue.getTopic(), "brokerName", queue.getBrokerName(), "queueId", queue.getQueueId()),
        "queueOffset", result.getQueueOffset()));
    for (var method : SendResult.class.getMethods()) {
      if (method.getName().equals("getRecallHandle")) json.put("recallHandle", method.invoke(result));
    }
    return json;
  }
}
