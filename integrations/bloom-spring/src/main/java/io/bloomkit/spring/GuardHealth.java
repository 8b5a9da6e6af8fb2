package io.bloomkit.spring;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.util.ClassUtils;

/**
 * Makes a health indicator that gives each guard's state, and is always up. It works by reflection,
 * because Spring Boot 4 moved the health types to another package.
 */
final class GuardHealth implements FactoryBean<Object>, InvocationHandler {
  private static final String OF_BOOT_3 = "org.springframework.boot.actuate.health.HealthIndicator";
  private static final String OF_BOOT_4 =
      "org.springframework.boot.health.contributor.HealthIndicator";

  /** Not the guards themselves, because Spring creates a factory bean early, to learn its type. */
  private final BeanFactory beans;

  GuardHealth(BeanFactory beans) {
    this.beans = beans;
  }

  /** Is null in an application without health checks, which then gets no bean. */
  @Override
  public @Nullable Class<?> getObjectType() {
    String name = ClassUtils.isPresent(OF_BOOT_4, null) ? OF_BOOT_4 : OF_BOOT_3;
    return ClassUtils.isPresent(name, null) ? ClassUtils.resolveClassName(name, null) : null;
  }

  @Override
  public @Nullable Object getObject() {
    Class<?> type = getObjectType();
    return type == null
        ? null
        : Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    } else if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("equals") ? proxy == arguments[0] : method.invoke(this);
    }
    Map<String, String> states = new TreeMap<>();
    beans
        .getBean(Guards.class)
        .forEach((name, guard) -> states.put(name, guard.stats().state().name()));
    Object health = method.getReturnType().getMethod("up").invoke(null);
    health.getClass().getMethod("withDetails", Map.class).invoke(health, states);
    return health.getClass().getMethod("build").invoke(health);
  }
}
