package io.bloomkit.examples.shop;

import io.bloomkit.spring.EntityGuard;
import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The cache answers for products that exist, and the guard for those that do not. */
@Service
public class Products {
  private final ProductRepository repository;
  private final EntityGuard<Long> guard;

  Products(ProductRepository repository, EntityGuard<Long> guard) {
    this.repository = repository;
    this.guard = guard;
  }

  @Cacheable(cacheNames = "products", unless = "#result == null")
  public Optional<Product> find(long id) {
    return guard.find(id, repository::findById);
  }

  public Product add(String name) {
    return repository.save(new Product(name));
  }

  @CacheEvict("products")
  public void remove(long id) {
    repository.deleteById(id);
  }

  @Transactional
  public void addUsedCopies() {
    guard.bulkWrite(() -> repository.addUsedCopies());
  }
}
