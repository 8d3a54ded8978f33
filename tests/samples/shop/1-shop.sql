-- A made-up shop in which gold holds no raw personal data.
CREATE CATALOG shop;
USE CATALOG shop;
CREATE SCHEMA bronze;
CREATE SCHEMA silver;
CREATE SCHEMA gold;
CREATE GROUP analysts WITH USER `ana@example.com`;
CREATE GROUP pii_readers WITH USER `pia@example.com`;

CREATE TABLE bronze.orders (customer_id BIGINT, amount DECIMAL(10, 2));
CREATE TABLE silver.orders AS SELECT * FROM bronze.orders WHERE amount > 0;
CREATE TABLE silver.customers (id BIGINT, name STRING, email STRING);
ALTER TABLE silver.customers ALTER COLUMN email SET TAGS ('pii' = 'email');

CREATE FUNCTION silver.can_see_pii() RETURN is_account_group_member('pii_readers');
CREATE FUNCTION silver.mask_email(email STRING)
  RETURN CASE WHEN silver.can_see_pii() THEN email ELSE concat('***@', split(email, '@')[1]) END;

CREATE VIEW gold.customer_spend AS
  SELECT c.id, count(c.email) AS orders, sum(o.amount) AS spend
  FROM silver.customers c JOIN silver.orders o ON o.customer_id = c.id GROUP BY c.id;
CREATE VIEW gold.customer_contacts AS SELECT id, name, silver.mask_email(email) AS email FROM silver.customers;

GRANT USE CATALOG ON CATALOG shop TO `account users`;
GRANT USE SCHEMA, SELECT ON SCHEMA gold TO analysts;
GRANT USE SCHEMA, SELECT ON SCHEMA gold TO pii_readers;
