import {
  Inject,
  Injectable,
  Module,
  type DynamicModule,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from "@nestjs/common";
import { connect, json, MQClientInstance, topic, type ConnectOptions, type Producer } from "@rocketmq-ts/client";

export const signups = topic("signups", json<{ email: string }>());
const PRODUCER = Symbol("producer");
export const MAILER = Symbol("mailer");

export interface Mailer {
  welcome(email: string): Promise<void>;
}

@Injectable()
export class Signups implements OnApplicationBootstrap {
  @Inject(MQClientInstance) private readonly mq!: MQClientInstance;
  @Inject(PRODUCER) private readonly producer!: Producer;
  @Inject(MAILER) private readonly mailer!: Mailer;

  async onApplicationBootstrap(): Promise<void> {
    await this.mq.consume(signups, { group: "welcome" }, ({ value }) => this.mailer.welcome(value.email));
  }

  async register(email: string): Promise<void> {
    await this.producer.send(signups, { email }, { keys: [email] });
  }
}

@Module({})
export class AppModule implements OnModuleDestroy {
  @Inject(MQClientInstance) private readonly mq!: MQClientInstance;

  static with(options: ConnectOptions, mailer: Mailer): DynamicModule {
    return {
      module: AppModule,
      providers: [
        { provide: MQClientInstance, useFactory: () => connect(options) },
        { provide: PRODUCER, useFactory: (mq: MQClientInstance) => mq.producer(), inject: [MQClientInstance] },
        { provide: MAILER, useValue: mailer },
        Signups,
      ],
    };
  }

  /** Running handlers finish, and their offsets are committed. For SIGTERM to get here, call `app.enableShutdownHooks()`. */
  onModuleDestroy(): Promise<void> {
    return this.mq.close();
  }
}
