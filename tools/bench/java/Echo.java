package bench;

import harness.Args;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.rocketmq.remoting.netty.NettyClientConfig;
import org.apache.rocketmq.remoting.netty.NettyRemotingClient;
import org.apache.rocketmq.remoting.netty.NettyRemotingServer;
import org.apache.rocketmq.remoting.netty.NettyServerConfig;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

final class Echo {
  private static final int ECHO = 10086;
  private NettyRemotingClient client;

  Object serve(Args args) {
    NettyServerConfig config = new NettyServerConfig();
    config.setBindAddress("127.0.0.1");
    config.setListenPort(args.integer("port"));
    NettyRemotingServer server = new NettyRemotingServer(config);
    server.registerProcessor(ECHO, (context, request) -> {
      RemotingCommand reply = RemotingCommand.createResponseCommand(0, null);
      reply.setBody(request.getBody());
      return reply;
    }, null);
    server.start();
    return null;
  }

  Object call(Args args) throws Exception {
    if (client == null) {
      client = new NettyRemotingClient(new NettyClientConfig());
      client.start();
    }
    String address = args.text("address");
    int bodyBytes = args.integer("bodyBytes");
    Window window = new Window(args);
    return window.run(index -> {
      byte[] body = ByteBuffer.allocate(bodyBytes).putInt(index).array();
      RemotingCommand request = RemotingCommand.createRequestCommand(ECHO, null);
      request.setBody(body);
      client.invokeAsync(address, request, 30_000, future -> {
        RemotingCommand reply = future.getResponseCommand();
        if (reply != null && reply.getCode() == 0 && Arrays.equals(reply.getBody(), body)) window.succeed(index);
        else window.fail(new IllegalStateException("Call " + index + " was not echoed: " + reply, future.getCause()));
      });
    });
  }
}
