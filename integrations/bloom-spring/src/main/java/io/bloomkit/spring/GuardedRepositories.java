package io.bloomkit.spring;

import io.bloomkit.Funnel;
import io.bloomkit.Funnels;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.data.jpa.repository.JpaContext;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.core.support.RepositoryFactoryBeanSupport;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.util.ClassUtils;

/** Puts guards into the proxies of the repositories that have {@link Guarded} methods. */
final class GuardedRepositories implements BeanPostProcessor {
  private static final Funnel<Number> NUMBERS = (key, sink) -> sink.putLong(key.longValue());
  private static final Map<Class<?>, Funnel<?>> FUNNELS =
      Map.of(
          Long.class, Funnels.longFunnel(),
          Integer.class, Funnels.integerFunnel(),
          Short.class, NUMBERS,
          UUID.class, Funnels.uuidFunnel(),
          String.class, Funnels.columnFunnel());

  /** Asked only when a guard is needed, since a post-processor must not create beans early. */
  private final BeanFactory beans;

  GuardedRepositories(BeanFactory beans) {
    this.beans = beans;
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof RepositoryFactoryBeanSupport<?, ?, ?> repository) {
      repository.addRepositoryFactoryCustomizer(
          factory -> factory.addRepositoryProxyPostProcessor(this::advise));
    }
    return bean;
  }

  private void advise(ProxyFactory proxy, RepositoryInformation repository) {
    Map<Method, MethodInterceptor> guarded = new HashMap<>();
    for (Method method : repository.getRepositoryInterface().getMethods()) {
      // A bridge calls the method that it stands for, through the proxy again.
      if (method.isAnnotationPresent(Guarded.class) && !method.isBridge()) {
        try {
          guarded.put(method, guard(method, repository));
        } catch (IllegalArgumentException e) {
          throw new IllegalArgumentException(
              "%s.%s cannot be @Guarded. %s"
                  .formatted(
                      repository.getRepositoryInterface().getSimpleName(),
                      method.getName(),
                      e.getMessage()),
              e);
        }
      }
    }
    if (!guarded.isEmpty()) {
      MethodInterceptor dispatch =
          call -> guarded.getOrDefault(call.getMethod(), MethodInvocation::proceed).invoke(call);
      proxy.addAdvice(beforeTransactions(proxy.getAdvisors()), dispatch);
    }
  }

  /** A miss must not take a connection, but still passes Spring Data's checks of null. */
  private static int beforeTransactions(Advisor[] advisors) {
    int place = 0;
    while (place < advisors.length
        && !(advisors[place].getAdvice() instanceof TransactionInterceptor)) {
      place++;
    }
    return place;
  }

  private MethodInterceptor guard(Method method, RepositoryInformation repository) {
    GuardedMethod lookUp = GuardedMethod.of(method, repository);
    Class<?> entity = repository.getDomainType();
    EntityManagerFactory factory =
        beans
            .getBean(JpaContext.class)
            .getEntityManagerByManagedType(entity)
            .getEntityManagerFactory();
    EntityColumn<Object> column =
        new EntityColumn<>(
            factory.unwrap(SessionFactoryImplementor.class), entity, lookUp.attribute());
    @SuppressWarnings("unchecked") // It only gets instances of the key type.
    Funnel<Object> funnel = (Funnel<Object>) FUNNELS.get(column.keyType);
    if (funnel == null) {
      throw new IllegalArgumentException(
          "Its key is a %s, and not text, a whole number or a UUID. Use an EntityGuard or a TableGuard."
              .formatted(column.keyType.getName()));
    } else if (!ClassUtils.resolvePrimitiveIfNecessary(method.getParameterTypes()[0])
        .isAssignableFrom(column.keyType)) {
      throw new IllegalArgumentException(
          "Its parameter must be a " + column.keyType.getName() + ".");
    }
    SpringGuard<Object> guard =
        beans
            .getBean(Guards.class)
            .getOrCreate(
                column.name(), funnel, created -> new EntityGuard<>(created, factory, column));
    return call -> {
      Object key = call.getArguments()[0];
      // Spring Data takes null to mean "is null".
      return key != null && column.keyType.isInstance(key)
          ? lookUp.call(guard, key, call)
          : call.proceed();
    };
  }
}
