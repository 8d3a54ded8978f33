CREATE VIEW gold.mailing_list AS SELECT name, email FROM silver.customers;
