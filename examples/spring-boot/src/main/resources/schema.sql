CREATE TABLE IF NOT EXISTS sale AS
WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < 150000)
SELECT 'product ' || (n * 7919 % 1000) AS product, n * 104729 % 9973 AS cents FROM counter;
