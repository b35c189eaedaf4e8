package peer;

import harness.Channel;

/** Any number of Java producers and consumers, and mqadmin, in one JVM. The other end is support/peer.ts. */
public final class Peer {
  public static void main(String[] args) {
    Channel channel = new Channel();
    Clients clients = new Clients();
    Producers producers = new Producers(clients, channel);
    Consumers consumers = new Consumers(clients, channel);

    channel.on("producer", producers::start);
    channel.on("send", producers::send);
    channel.on("sendBatch", producers::sendBatch);
    channel.on("transaction", producers::transact);
    channel.on("request", producers::request);
    channel.on("recall", producers::recall);
    channel.on("poll", consumers::poll);
    channel.on("consumer", consumers::start);
    channel.on("close", clients::close);
    channel.on("mqadmin", MqAdmin::run);
    channel.serve();
  }
}
