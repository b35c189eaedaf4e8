package harness;

import java.util.Map;

/** JSON through the library that the release brings: fastjson2 in the newest, fastjson before. */
final class Json {
  private static final Class<?> LIBRARY = library();

  @SuppressWarnings("unchecked")
  static Map<String, Object> parse(String text) throws ReflectiveOperationException {
    return (Map<String, Object>) LIBRARY.getMethod("parseObject", String.class).invoke(null, text);
  }

  static String write(Object value) throws ReflectiveOperationException {
    return (String) LIBRARY.getMethod("toJSONString", Object.class).invoke(null, value);
  }

  private static Class<?> library() {
    Module module = Json.class.getModule();
    Class<?> second = Class.forName(module, "com.alibaba.fastjson2.JSON");
    return second != null ? second : Class.forName(module, "com.alibaba.fastjson.JSON");
  }
}
