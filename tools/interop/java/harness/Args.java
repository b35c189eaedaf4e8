package harness;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The named arguments of a call. */
public record Args(Map<String, Object> values) {
  public boolean has(String name) {
    return values.get(name) != null;
  }

  public boolean flag(String name) {
    return Boolean.TRUE.equals(values.get(name));
  }

  public String text(String name) {
    return (String) required(name);
  }

  public int integer(String name) {
    return ((Number) required(name)).intValue();
  }

  @SuppressWarnings("unchecked")
  public List<String> texts(String name) {
    return (List<String>) required(name);
  }

  /** An absent object reads as an empty one. */
  public Args object(String name) {
    return of(values.getOrDefault(name, Map.of()));
  }

  public List<Args> objects(String name) {
    return ((List<?>) required(name)).stream().map(Args::of).toList();
  }

  /** Calls the bean's setter for each value. Enums go by name, since their packages differ between releases. */
  public void applyTo(Object bean) throws ReflectiveOperationException {
    for (var entry : values.entrySet()) {
      Method setter = Arrays.stream(bean.getClass().getMethods())
          .filter(method -> method.getName().equalsIgnoreCase("set" + entry.getKey()))
          .filter(method -> method.getParameterCount() == 1)
          .findFirst()
          .orElseThrow(() -> new NoSuchMethodException(bean.getClass().getName() + " cannot set " + entry.getKey()));
      Class<?> type = setter.getParameterTypes()[0];
      Object value = entry.getValue();
      setter.invoke(bean, type.isEnum() ? type.getField((String) value).get(null) : value);
    }
  }

  @SuppressWarnings("unchecked")
  static Args of(Object object) {
    return new Args((Map<String, Object>) object);
  }

  private Object required(String name) {
    return Objects.requireNonNull(values.get(name), () -> "The argument " + name + " is missing");
  }
}
