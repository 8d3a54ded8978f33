-- Masks, policies and views of the made-up company, applied on top of its exports.

USE CATALOG shop;

CREATE OR REPLACE FUNCTION silver.can_see_pii()
  RETURN is_account_group_member('pii_readers');

CREATE OR REPLACE FUNCTION silver.mask_email(email STRING)
  COMMENT 'Stars out the name part for anyone but the privacy readers'
  RETURN CASE WHEN silver.can_see_pii() THEN email ELSE concat('***@', split(email, '@')[1]) END;

CREATE OR REPLACE FUNCTION silver.mask_phone(phone STRING)
  RETURN if(silver.can_see_pii(), phone, concat('*** *** ', right(phone, 3)));

INSERT INTO silver.customers (customer_id, name, email, phone, country, region, created_at)
  SELECT customer_id, trim(name), lower(email), phone, country, region, created_at FROM bronze.customers_raw;

INSERT INTO silver.orders (order_id, customer_id, order_date, amount, currency, status)
  SELECT order_id, customer_id, order_date, amount, upper(currency), status FROM bronze.orders_raw;

ALTER TABLE silver.customers ALTER COLUMN phone SET MASK silver.mask_phone;

CREATE OR REPLACE VIEW gold.customer_spend COMMENT 'What each customer has spent' AS
  SELECT c.customer_id, c.region, count(o.order_id) AS orders, sum(o.amount) AS spend
  FROM silver.customers c JOIN silver.orders o USING (customer_id)
  GROUP BY ALL;

CREATE OR REPLACE VIEW gold.customer_contacts COMMENT 'How to reach each customer, masked' AS
  SELECT customer_id, silver.mask_email(email) AS email, phone, country FROM silver.customers;

CREATE OR REPLACE VIEW gold.top_customers COMMENT 'The biggest spenders' AS
  SELECT s.customer_id, c.email, s.region, s.spend
  FROM gold.customer_spend s JOIN gold.customer_contacts c USING (customer_id)
  WHERE s.spend > 5000;

-- This one goes around the mask, and the next one copies it.
CREATE OR REPLACE VIEW marketing.audiences.win_back COMMENT 'Customers who have stopped ordering' AS
  WITH last_order AS (SELECT customer_id, max(order_date) AS day FROM silver.orders GROUP BY customer_id)
  SELECT c.customer_id, concat(c.region, ' <', lower(c.email), '>') AS recipient, l.day AS last_order_date
  FROM silver.customers c JOIN last_order l USING (customer_id)
  WHERE l.day < current_date - INTERVAL 180 DAYS;

CREATE OR REPLACE TABLE science.scratch.win_back_sample AS
  SELECT recipient, sha2(recipient, 256) AS recipient_key, last_order_date FROM marketing.audiences.win_back;

CREATE OR REPLACE FUNCTION silver.own_region(region STRING)
  RETURN NOT is_account_group_member('customer-support') OR region = 'EMEA';

ALTER TABLE silver.customers_history SET ROW FILTER silver.own_region ON (region);

ALTER SCHEMA bronze SET TAGS ('stage' = 'landed');

CREATE OR REPLACE POLICY hide_landed_phones ON CATALOG shop
  COLUMN MASK silver.mask_phone TO `account users` EXCEPT pipelines
  FOR TABLES WHEN has_tag_value('stage', 'landed')
  MATCH COLUMNS has_tag_value('pii', 'phone') AS phone ON COLUMN phone;

ALTER FUNCTION silver.can_see_pii OWNER TO `data-platform`;
ALTER FUNCTION silver.mask_email OWNER TO `data-platform`;
ALTER FUNCTION silver.mask_phone OWNER TO `data-platform`;
ALTER FUNCTION silver.own_region OWNER TO `data-platform`;
ALTER VIEW gold.customer_spend OWNER TO `data-platform`;
ALTER VIEW gold.customer_contacts OWNER TO `data-platform`;
ALTER VIEW gold.top_customers OWNER TO `data-platform`;
ALTER VIEW marketing.audiences.win_back OWNER TO `data-platform`;
ALTER TABLE science.scratch.win_back_sample OWNER TO `noor.haddad@example.com`;
