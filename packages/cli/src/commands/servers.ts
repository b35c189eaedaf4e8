import { Option, type Command } from "@commander-js/extra-typings";
import { examples, port } from "../arguments.ts";

const logLevel = () =>
  new Option("--log-level <level>", "of the JSON log on standard error")
    .choices(["debug", "info", "warn", "error", "silent"])
    .default("info");

/** Takes the flags of Apache's `mqnamesrv` and `mqbroker`. */
function serverCommand(program: Command, name: string, description: string) {
  return program
    .command(name)
    .description(description)
    .option("-c, --configFile <file>", "a properties file with Apache's keys")
    .option("-p, --printConfigItem", "print the settings and exit")
    .addOption(logLevel());
}

export function addServers(program: Command): void {
  program
    .command("dev")
    .description("Run a name server and a broker in one process")
    .option("--port <port>", "of the name server; 0 takes a free one", port, 9876)
    .option("--broker-port <port>", "of the broker; 0 takes a free one", port, 10_911)
    .option("--data-dir <folder>", "where messages are kept", ".rocketmq")
    .addOption(new Option("--ephemeral", "keep nothing after it stops").conflicts("dataDir"))
    .addOption(logLevel())
    .addHelpText("after", examples("dev", "dev --ephemeral --port 0 --broker-port 0"))
    .action(async (flags) => (await import("../servers/dev.ts")).runDev(flags));

  serverCommand(program, "namesrv", "Run a name server, in place of mqnamesrv")
    .addOption(new Option("-n, --namesrvAddr <addresses>", "has no effect, as in mqnamesrv").hideHelp())
    .addHelpText("after", examples("namesrv", "namesrv -c namesrv.properties"))
    .action(async (flags) => (await import("../servers/namesrv.ts")).runNameServer(flags));

  serverCommand(program, "broker", "Run a broker, in place of mqbroker")
    .option("-n, --namesrvAddr <addresses>", "name servers, joined by ; (default: the file's, else NAMESRV_ADDR)")
    .addHelpText("after", examples("broker -n 127.0.0.1:9876", "broker -c broker.conf -p"))
    .action(async (flags) => (await import("../servers/broker.ts")).runBroker(flags));
}
