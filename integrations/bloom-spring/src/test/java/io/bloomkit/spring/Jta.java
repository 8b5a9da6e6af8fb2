package io.bloomkit.spring;

import com.arjuna.ats.jdbc.TransactionalDriver;
import jakarta.persistence.EntityManagerFactory;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.UserTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.h2.jdbcx.JdbcDataSource;
import org.hibernate.engine.transaction.jta.platform.internal.AbstractJtaPlatform;
import org.hibernate.engine.transaction.jta.platform.spi.JtaPlatform;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.jta.JtaTransactionManager;

/** Narayana's transactions, on an H2 database of their own. */
final class Jta {
  static {
    System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/jta");
    System.setProperty("com.arjuna.ats.arjuna.objectstore.objectStoreDir", "target/jta");
    System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
  }

  private Jta() {}

  static JtaTransactionManager manager() {
    return new JtaTransactionManager(com.arjuna.ats.jta.TransactionManager.transactionManager());
  }

  static EntityManagerFactory openFactory() {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:jta;DB_CLOSE_DELAY=-1");
    LocalContainerEntityManagerFactoryBean bean = new LocalContainerEntityManagerFactoryBean();
    bean.setJtaDataSource(
        new AbstractDriverBasedDataSource() {
          @Override
          protected Connection getConnectionFromDriver(Properties properties) throws SQLException {
            properties.put(TransactionalDriver.XADataSource, database);
            properties.put(TransactionalDriver.poolConnections, "false");
            return new TransactionalDriver().connect(TransactionalDriver.arjunaDriver, properties);
          }
        });
    JtaPlatform platform =
        new AbstractJtaPlatform() {
          @Override
          protected TransactionManager locateTransactionManager() {
            return manager().getTransactionManager();
          }

          @Override
          protected UserTransaction locateUserTransaction() {
            return com.arjuna.ats.jta.UserTransaction.userTransaction();
          }
        };
    bean.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    bean.setPackagesToScan(Entities.class.getPackageName());
    bean.setJpaPropertyMap(
        Map.of("hibernate.hbm2ddl.auto", "create", "hibernate.transaction.jta.platform", platform));
    bean.afterPropertiesSet();
    return bean.getObject();
  }
}
