import { RequestCode, ResponseCode, verifySignature, type Credentials } from "@rocketmq-ts/common";
import { RequestError, type RPCHook } from "@rocketmq-ts/remoting";

/** Anyone may ask these. Every other request, one added later too, must be signed. */
const OPEN: ReadonlySet<number> = new Set([
  RequestCode.GET_ROUTEINFO_BY_TOPIC,
  RequestCode.GET_BROKER_CLUSTER_INFO,
  RequestCode.GET_BROKER_MEMBER_GROUP,
  RequestCode.GET_ALL_TOPIC_LIST_FROM_NAMESERVER,
  RequestCode.GET_TOPICS_BY_CLUSTER,
  RequestCode.GET_SYSTEM_TOPIC_LIST_FROM_NS,
  RequestCode.GET_UNIT_TOPIC_LIST,
  RequestCode.GET_HAS_UNIT_SUB_TOPIC_LIST,
  RequestCode.GET_HAS_UNIT_SUB_UNUNIT_TOPIC_LIST,
  RequestCode.GET_KV_CONFIG,
  RequestCode.GET_KVLIST_BY_NAMESPACE,
]);

/** Refuses a request that changes state, or reads the settings, unless one of these accounts signed it. */
export function requireSignatures(accounts: () => Iterable<Credentials>): RPCHook {
  return {
    doBeforeRequest(_address, request, { direction }) {
      if (direction !== "incoming" || OPEN.has(request.code)) return;
      for (const { accessKey, secretKey } of accounts()) {
        if (accessKey === request.extFields.AccessKey && verifySignature(request, secretKey)) return;
      }
      throw new RequestError(ResponseCode.NO_PERMISSION, `Request ${request.code} needs an administrator's signature`);
    },
  };
}
