package harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls in both directions, as JSON lines on stdin and stdout. The other end is support/channel.ts. */
public final class Channel {
  public interface Operation {
    /** Returns maps, lists, strings, numbers or null. */
    Object run(Args args) throws Exception;
  }

  private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8);
  private final Map<String, Operation> operations = new HashMap<>();
  private final Map<Integer, CompletableFuture<Object>> calls = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  public Channel() {
    System.setOut(System.err);
  }

  public void on(String name, Operation operation) {
    operations.put(name, operation);
  }

  /** Runs an operation of the parent and waits for its result. Throws if that threw. */
  public Object call(String name, Map<String, ?> args) {
    int id = lastId.incrementAndGet();
    var result = new CompletableFuture<Object>();
    calls.put(id, result);
    write(Map.of("id", id, "op", name, "args", args));
    return result.join();
  }

  /** Runs each call on a thread of its own, and ends the JVM when stdin closes. */
  public void serve() {
    try (var in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String text; (text = in.readLine()) != null; ) {
        Args line = new Args(Json.parse(text));
        if (line.has("op")) threads.execute(() -> answer(line));
        else settle(line);
      }
    } catch (Exception error) {
      error.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void settle(Args reply) {
    CompletableFuture<Object> call = calls.remove(reply.integer("id"));
    if (reply.has("error")) call.completeExceptionally(new IllegalStateException(reply.text("error")));
    else call.complete(reply.values().get("result"));
  }

  private void answer(Args request) {
    Map<String, Object> reply = new HashMap<>(Map.of("id", request.integer("id")));
    try {
      Operation operation = operations.get(request.text("op"));
      if (operation == null) throw new IllegalArgumentException("No operation " + request.text("op"));
      reply.put("result", operation.run(request.object("args")));
    } catch (Throwable error) {
      var trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      reply.put("error", trace.toString());
    }
    write(reply);
  }

  private synchronized void write(Map<String, ?> line) {
    try {
      out.println(Json.write(line));
      out.flush();
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }
}
