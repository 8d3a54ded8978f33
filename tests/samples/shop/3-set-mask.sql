ALTER TABLE silver.customers ALTER COLUMN email SET MASK silver.mask_email;
