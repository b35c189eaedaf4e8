package harness;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Runs another main class until stdin closes, so that a server dies with its parent however that ends. */
public final class Tether {
  public static void main(String[] args) throws Exception {
    Thread watcher = new Thread(Tether::haltAtEndOfInput, "tether");
    watcher.setDaemon(true);
    watcher.start();
    Object rest = Arrays.copyOfRange(args, 1, args.length);
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, rest);
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException broken) {
      broken.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }
}
