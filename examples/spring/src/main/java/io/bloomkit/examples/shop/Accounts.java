package io.bloomkit.examples.shop;

import io.bloomkit.spring.Guarded;
import java.util.Optional;
import org.springframework.data.jpa.repository.JpaRepository;

interface Accounts extends JpaRepository<Account, Long> {
  @Guarded
  @Override
  Optional<Account> findById(Long id);

  @Guarded
  boolean existsByUsername(String username);
}
