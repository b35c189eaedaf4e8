package bench;

import harness.Channel;

/** A process that plays one part of Apache's side. Its twin is node/worker.ts. */
public final class Worker {
  public static void main(String[] args) {
    Channel channel = new Channel();
    Echo echo = new Echo();
    Messaging messaging = new Messaging();

    channel.on("echoServer", echo::serve);
    channel.on("echo", echo::call);
    channel.on("connect", messaging::connect);
    channel.on("send", messaging::send);
    channel.on("drain", messaging::drain);
    channel.on("pace", messaging::pace);
    channel.on("closeConsumer", messaging::closeConsumer);
    channel.serve();
  }
}
